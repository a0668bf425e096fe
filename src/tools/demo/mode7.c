/* A lap of an island track. Each frame sends five numbers, and no pixels. */
#include <math.h>

#include "demo.h"

enum {
	WIDTH = 640,
	HEIGHT = 360,
	HORIZON = 132,
	MAP = 1536,
	PANORAMA = 2048, /* the width of the sky, all the way round */
	POINTS = 240,
	ROAD = 76,
	LAP_SECONDS = 22,
};

#define SMOOTH(...) BLITD_PAINT(__VA_ARGS__, .smooth = true)

struct race {
	struct blitd_object *floor, *sky, *kart;
};

struct place {
	double x, y, heading; /* radians, clockwise from up the map */
};

static struct place middle_of_road(double laps)
{
	double angle = laps * 2 * M_PI, radius = 470 + 70 * sin(angle * 3) + 35 * cos(angle * 2);
	return (struct place){MAP / 2.0 + radius * sin(angle), MAP / 2.0 - radius * cos(angle), 0};
}

static struct place on_track(double laps, double to_the_right)
{
	struct place here = middle_of_road(laps), ahead = middle_of_road(laps + 0.001);
	double heading = atan2(ahead.x - here.x, here.y - ahead.y);
	return (struct place){
		here.x + to_the_right * cos(heading), here.y + to_the_right * sin(heading), heading};
}

/* A band along the track, between two offsets from its middle. */
static void draw_band(
	struct blitd_canvas *art, uint32_t color, double from, double to, double left, double right)
{
	struct place a = on_track(from, left), b = on_track(from, right), c = on_track(to, right),
				 d = on_track(to, left);
	blitd_draw_polygon(art, SMOOTH(color), (double[]){a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y}, 4);
}

static void draw_loop(struct blitd_canvas *art, uint32_t color, double width)
{
	double points[POINTS * 2];
	for (size_t i = 0; i < POINTS; i++) {
		struct place middle = middle_of_road((double)i / POINTS);
		points[i * 2] = middle.x;
		points[i * 2 + 1] = middle.y;
	}
	blitd_draw_polygon(art, SMOOTH(color, .stroke = width), points, POINTS);
}

static struct blitd_surface *make_map(struct blitd *blitd)
{
	static const uint32_t shores[] = {0xff2f9fd8, 0xff58cfe0, 0xfff4e2a8, 0xff4cb058};
	struct blitd_canvas *art;
	struct blitd_surface *map = art_sheet(blitd, MAP, MAP, &art);
	blitd_draw_clear(art, BLITD_PAINT(0xff2484cc));
	for (size_t i = 0; i < LENGTH(shores); i++)
		blitd_draw_circle(art, SMOOTH(shores[i]), MAP / 2.0, MAP / 2.0, 764 - 28.0 * (double)i);
	for (int ring = 0; ring < 13; ring++)
		blitd_draw_circle(
			art, BLITD_PAINT(0xff5cc064, .stroke = 24), MAP / 2.0, MAP / 2.0, 656 - ring * 48);

	double edge = ROAD / 2.0, step = 1.0 / POINTS;
	draw_loop(art, 0xffe0cc90, ROAD + 26);
	draw_loop(art, 0xfff8f8f8, ROAD + 12);
	for (int i = 0; i < POINTS; i += 2)
		draw_band(art, 0xffe83848, i * step, (i + 1) * step, -edge - 6, edge + 6);
	draw_loop(art, 0xff505468, ROAD);
	for (int i = 0; i < POINTS; i += 3)
		draw_band(art, 0xfff8f0d0, i * step, (i + 1) * step, -1.2, 1.2);
	for (int row = 0; row < 3; row++)
		for (int column = 0; column < 12; column++)
			draw_band(art, (row + column) % 2 ? 0xff181820 : 0xffffffff, 0.03 + row * 0.0018,
				0.03 + (row + 1) * 0.0018, edge * (column / 6.0 - 1),
				edge * ((column + 1) / 6.0 - 1));
	return map;
}

static struct blitd_surface *make_sky(struct blitd *blitd)
{
	static const struct blitd_gradient air = {
		0, 0, 0, HORIZON, 2, {{0, 0xff2870d8}, {1, 0xffd0f0ff}}};
	struct blitd_canvas *art;
	struct blitd_surface *sky = art_sheet(blitd, PANORAMA, HORIZON + 2, &art);
	blitd_draw_clear(art, BLITD_PAINT(0, .gradient = &air));
	for (uint32_t i = 0; i < 60; i++) {
		uint32_t cloud = i / 6;
		double x = 60 + cloud * 200 + i % 6 * 14, y = 36 + art_noise(cloud, 1) * 44;
		double size = 8 + 13 * sin((i % 6 + 0.5) * M_PI / 6) * (0.6 + 0.4 * art_noise(i, 2));
		blitd_draw_pie(art, SMOOTH(0xfff6fbff), x, y, size, -90, 90);
	}
	for (int x = 0; x < PANORAMA; x++) {
		double angle = x * 2 * M_PI / PANORAMA;
		double far = 20 + 13 * sin(angle * 7) + 7 * sin(angle * 17) + 2 * sin(angle * 53);
		double near = 6 + 11 * sin(angle * 5 + 2) + 5 * sin(angle * 23);
		blitd_draw_vline(art, BLITD_PAINT(0xff98c0e8), x, HORIZON - far, 60);
		blitd_draw_vline(art, BLITD_PAINT(0xff78acd0), x, HORIZON - near, 60);
	}
	return sky;
}

static struct blitd_surface *make_tree(struct blitd *blitd, uint32_t dark, uint32_t light)
{
	struct blitd_canvas *art;
	struct blitd_surface *tree = art_sheet(blitd, 160, 200, &art);
	blitd_draw_ellipse(art, SMOOTH(0x50002010), 80, 193, 48, 7);
	blitd_draw_round_rect(art, SMOOTH(0xff70482c), 71, 110, 18, 85, 5);
	for (uint32_t i = 0; i < 30; i++) {
		double angle = i * 2.4, reach = 52 * sqrt(1 - i / 30.0);
		double x = reach * cos(angle), y = reach * sin(angle);
		uint32_t color = art_mix(dark, light, 0.3 + i / 90.0 - (x + y * 1.6) / 220);
		blitd_draw_circle(art, SMOOTH(color), 80 + x, 80 + y, 19 + art_noise(i, 3) * 7);
	}
	return tree;
}

static struct blitd_surface *make_kart(struct blitd *blitd)
{
	static const struct blitd_gradient paint = {
		0, 56, 0, 116, 2, {{0, 0xffff6858}, {1, 0xffb81830}}};
	struct blitd_canvas *art;
	struct blitd_surface *kart = art_sheet(blitd, 192, 136, &art);
	blitd_draw_ellipse(art, SMOOTH(0x60000010), 96, 124, 94, 11);
	for (int side = -1; side <= 1; side += 2) {
		blitd_draw_round_rect(art, SMOOTH(0xff20202c), 84 + side * 50, 62, 24, 34, 7);
		blitd_draw_round_rect(art, SMOOTH(0xff14141c), 77 + side * 68, 78, 38, 50, 10);
	}
	blitd_draw_round_rect(art, SMOOTH(0xff2858c8), 66, 40, 60, 40, 16);
	blitd_draw_circle(art, SMOOTH(0xffffd840), 96, 26, 22);
	blitd_draw_round_rect(art, SMOOTH(0xffffffff), 91, 4, 10, 43, 4);
	blitd_draw_round_rect(art, SMOOTH(0, .gradient = &paint), 46, 66, 100, 50, 14);
	blitd_draw_round_rect(art, SMOOTH(0xfff4f4f8), 34, 66, 124, 9, 4);
	for (int side = -1; side <= 1; side += 2) {
		blitd_draw_circle(art, SMOOTH(0xffc8ccd8), 96 + side * 24, 104, 9);
		blitd_draw_circle(art, SMOOTH(0xffff9830), 96 + side * 24, 104, 5);
	}
	return kart;
}

static void add_trees(const struct stage *stage, struct blitd_object *floor)
{
	struct blitd_surface *kinds[] = {
		make_tree(stage->blitd, 0xff14583c, 0xff90e060),
		make_tree(stage->blitd, 0xffc04888, 0xffffd8e8),
	};
	for (uint32_t i = 0; i < 90; i++) {
		double aside = i % 2 ? 76 + art_noise(i, 4) * 110 : -76 - art_noise(i, 4) * 20;
		struct place at = on_track(i / 90.0, aside);
		struct blitd_object *tree = add_sprite(stage, floor, kinds[i % 5 == 0], at.x, at.y);
		double size = 40 + art_noise(i, 5) * 20;
		set_extent(tree, size * 0.8, size);
		blitd_set_point(tree, BLITD_PROPERTY_ANCHOR, 0.5, 1);
	}
}

static void build(void *state, const struct stage *stage)
{
	struct race *race = state;
	struct blitd_object *view = add_logical_group(stage, WIDTH, HEIGHT);
	blitd_set_int(view, BLITD_PROPERTY_FIT, BLITD_FIT_COVER);
	race->sky = add_object(stage, view, BLITD_KIND_SCROLL, 0, 0);
	struct blitd_object *panorama = add_object(stage, race->sky, BLITD_KIND_LAYER, 0, 0);
	blitd_set_surface(panorama, BLITD_PROPERTY_SURFACE, make_sky(stage->blitd));
	blitd_set_int(panorama, BLITD_PROPERTY_WRAP, BLITD_WRAP_X);

	race->floor = add_object(stage, view, BLITD_KIND_MODE7, 0, 0);
	blitd_set_surface(race->floor, BLITD_PROPERTY_SURFACE, make_map(stage->blitd));
	blitd_set_color(race->floor, BLITD_PROPERTY_BACKGROUND, 0xff2484cc);
	blitd_set_length(race->floor, BLITD_PROPERTY_HORIZON, 0, HORIZON);
	blitd_set_number(race->floor, BLITD_PROPERTY_ALTITUDE, 38);
	blitd_set_int(race->floor, BLITD_PROPERTY_FILTER, BLITD_FILTER_BILINEAR);
	add_trees(stage, race->floor);

	race->kart = add_sprite(stage, view, make_kart(stage->blitd), WIDTH / 2.0, HEIGHT - 22);
	set_extent(race->kart, 108, 76);
	blitd_set_point(race->kart, BLITD_PROPERTY_ANCHOR, 0.5, 1);
}

static void animate(void *state, const struct stage *stage, double seconds)
{
	const struct race *race = state;
	double laps = seconds / LAP_SECONDS;
	struct place camera = on_track(laps, 0), kart = on_track(laps + 0.017, 0);
	double heading = atan2(kart.x - camera.x, camera.y - kart.y);
	blitd_set_length(race->floor, BLITD_PROPERTY_CAMERA_X, 0, camera.x);
	blitd_set_length(race->floor, BLITD_PROPERTY_CAMERA_Y, 0, camera.y);
	blitd_set_number(race->floor, BLITD_PROPERTY_ANGLE, heading * 180 / M_PI);
	blitd_set_length(race->sky, BLITD_PROPERTY_CAMERA_X, 0, heading / (2 * M_PI) * PANORAMA);
	blitd_set_number(race->kart, BLITD_PROPERTY_ANGLE, 24 * sin(kart.heading - heading));
}

const struct demo_scene mode7_scene = {
	.name = "mode7",
	.summary = "a race track in perspective, with billboards and a sky",
	.state_size = sizeof(struct race),
	.build = build,
	.animate = animate,
};
