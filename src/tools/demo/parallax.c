/* A side scroller at 320x240. The program wakes only when the hero has to turn round. */
#include <math.h>

#include "demo.h"

enum {
	WIDTH = 320,
	HEIGHT = 240,
	STRIP = 512, /* the width after which a layer repeats */
	TILE = 16,
	COLUMNS = 96,
	ROWS = HEIGHT / TILE,
	GROUND = 13, /* the row that is walked on */
	START = 130,
	END = COLUMNS * TILE - START,
	HERO = 32,
	STRIDES = 8,
};

enum tile {
	EMPTY,
	TURF,
	EARTH,
	DECK,
	PILE,
	LEDGE,
	FLOWERS,
	LAMP,
	POST,
	RAIL,
	TILE_COUNT
};

struct walk {
	struct blitd_object *hero;
	bool returning;
};

static void block(struct blitd_canvas *art, uint32_t color, double x, double y, double w, double h)
{
	blitd_draw_rect(art, BLITD_PAINT(color), x, y, w, h);
}

static struct blitd_surface *make_sky(struct blitd *blitd)
{
	static const struct blitd_gradient dusk = {
		0, 0, 0, 170, 4, {{0, 0xff1b1646}, {0.4, 0xff6a2f7c}, {0.72, 0xffe8607a}, {1, 0xffffc680}}};
	struct blitd_canvas *art;
	struct blitd_surface *sky = art_sheet(blitd, WIDTH, HEIGHT, &art);
	blitd_draw_clear(art, BLITD_PAINT(0, .gradient = &dusk));
	for (uint32_t i = 0; i < 70; i++) {
		double depth = art_noise(i, 1);
		blitd_draw_pixel(art, BLITD_PAINT(art_with_alpha(0xfff0e0, 1 - depth)),
			art_noise(i, 0) * WIDTH, depth * 80);
	}
	for (int ring = 4; ring >= 0; ring--)
		blitd_draw_circle(
			art, BLITD_PAINT(ring ? 0x18ffe0a0 : 0xfffff2c0), 226, 104, 24 + ring * 9);
	return sky;
}

static struct blitd_surface *make_clouds(struct blitd *blitd)
{
	struct blitd_canvas *art;
	struct blitd_surface *clouds = art_sheet(blitd, STRIP, 110, &art);
	for (uint32_t i = 0; i < 28; i++) {
		uint32_t cloud = i / 4;
		double x = cloud * 62 + art_noise(i, 2) * 44, y = 28 + art_noise(cloud, 3) * 60 + i % 4 * 3;
		uint32_t color = art_mix(0xff7a4590, 0xffffb49c, (y - 30) / 65 + i % 4 * 0.06);
		blitd_draw_round_rect(art, BLITD_PAINT(color), x, y, 24 + art_noise(i, 4) * 36, 4, 2);
	}
	return clouds;
}

/* From 0 to 1, jagged, and the same at both ends of the strip. */
static double ridge(int x, int peaks, uint32_t seed)
{
	double height = 0;
	for (uint32_t octave = 0; octave < 4; octave++, peaks *= 2) {
		double turns = (double)x * peaks / STRIP + art_noise(seed, octave);
		height += 0.55 / (1 << octave) * fabs(2 * (turns - floor(turns)) - 1);
	}
	return height;
}

static struct blitd_surface *make_range(
	struct blitd *blitd, int peaks, double rise, uint32_t color, uint32_t mist)
{
	struct blitd_canvas *art;
	struct blitd_surface *range = art_sheet(blitd, STRIP, 160, &art);
	struct blitd_gradient haze = {0, 10, 0, rise + 20, 2, {{0, color}, {1, mist}}};
	for (int x = 0; x < STRIP; x++) {
		double top = floor(rise * (1 - ridge(x, peaks, color))) + 2;
		blitd_draw_vline(art, BLITD_PAINT(0, .gradient = &haze), x, top, 160);
		if (ridge(x + 1, peaks, color) < ridge(x, peaks, color))
			blitd_draw_vline(art, BLITD_PAINT(0x70ffc8a0), x, top, 2);
	}
	return range;
}

static struct blitd_surface *make_forest(
	struct blitd *blitd, uint32_t trees, double tall, uint32_t color)
{
	struct blitd_canvas *art;
	struct blitd_surface *forest = art_sheet(blitd, STRIP, 140, &art);
	block(art, color, 0, 88, STRIP, 52);
	/* Each tree is drawn twice, so that one at the seam is whole. */
	for (uint32_t i = 0; i < trees * 2; i++) {
		uint32_t tree = i % trees;
		double x = floor((i + art_noise(tree, color)) * STRIP / trees) - STRIP / 2.0;
		double size = tall * (0.55 + 0.45 * art_noise(tree, 6));
		block(art, color, x - 1, 88 - size / 2, 2, size);
		for (int tier = 0; tier < 5; tier++) {
			double top = 88 - size + tier * size * 0.14, reach = size * (0.08 + tier * 0.04);
			double foot = top + size * 0.32;
			blitd_draw_triangle(art, BLITD_PAINT(color),
				(double[]){x, top, x + reach, foot, x - reach, foot}, NULL);
		}
	}
	return forest;
}

static void draw_tile(struct blitd_canvas *art, enum tile tile, double x)
{
	if (tile == TURF || tile == EARTH || tile == LEDGE) {
		block(art, 0xff3a2238, x, 0, TILE, tile == LEDGE ? 11 : TILE);
		for (uint32_t i = 0; i < (tile == LEDGE ? 5 : 7); i++)
			block(art, i % 2 ? 0xff56304a : 0xff28182c, x + floor(art_noise(i, tile) * 13),
				i * 2 + 1, 3, 2);
	}
	for (uint32_t i = 0; i < TILE && (tile == TURF || tile == LEDGE); i++) {
		block(art, 0xff1f6a5c, x + i, 0, 1, 4 + art_noise(i, 8) * 4);
		block(art, 0xff5cc078, x + i, 0, 1, 1 + art_noise(i, 9) * 2);
	}
	for (int i = 0; i < 3 && tile == FLOWERS; i++) {
		block(art, 0xff3f9c68, x + 2 + i * 5, 10 + i % 2 * 3, 1, 6);
		blitd_draw_circle(art, BLITD_PAINT(i % 2 ? 0xffffe08a : 0xffff8fb0), x + 2.5 + i * 5,
			9.5 + i % 2 * 3, 1.5);
	}
	if (tile >= DECK && tile != LEDGE && tile != FLOWERS)
		block(art, 0xff6e4040, x + 7, tile == RAIL ? 5 : 0, 2, TILE);
	if (tile == DECK || tile == RAIL) {
		block(art, 0xff8a5244, x, tile == RAIL ? 7 : 0, TILE, tile == RAIL ? 2 : 4);
		block(art, 0xffd8905c, x, tile == RAIL ? 7 : 0, TILE - 1, 1);
	}
	for (int ring = 3; ring >= 0 && tile == LAMP; ring--)
		blitd_draw_circle(
			art, BLITD_PAINT(ring ? 0x40ffc860 : 0xfffff4c0), x + 8, 8, 3 + ring * 1.6);
}

static enum tile tile_at(uint32_t column, uint32_t row)
{
	uint32_t along = column % 24;
	bool bridge = along >= 12 && along < 18;
	if (row >= GROUND)
		return (enum tile[2][2]){{TURF, EARTH}, {DECK, PILE}}[bridge][row > GROUND];
	if (along == 11 || along == 18)
		return row == GROUND - 3 ? LAMP : row > GROUND - 3 ? POST : EMPTY;
	uint32_t shelf = along >= 2 && along < 6 ? GROUND - 4 : along >= 20 ? GROUND - 5 : GROUND;
	if (row == shelf)
		return LEDGE;
	if (row == GROUND - 1 && bridge)
		return RAIL;
	return (row == GROUND - 1 || row == shelf - 1) && art_noise(column, row) < 0.4 ? FLOWERS
																				   : EMPTY;
}

static struct blitd_object *add_layer(const struct stage *stage, struct blitd_object *plane,
	struct blitd_surface *picture, double y, double ratio)
{
	struct blitd_object *layer = add_object(stage, plane, BLITD_KIND_LAYER, 0, y);
	blitd_set_surface(layer, BLITD_PROPERTY_SURFACE, picture);
	blitd_set_number(layer, BLITD_PROPERTY_RATIO_X, ratio);
	blitd_set_int(layer, BLITD_PROPERTY_WRAP, BLITD_WRAP_X);
	return layer;
}

static void add_level(const struct stage *stage, struct blitd_object *plane)
{
	struct blitd_canvas *art;
	struct blitd_surface *tiles = art_sheet(stage->blitd, (TILE_COUNT - 1) * TILE, TILE, &art);
	for (enum tile tile = TURF; tile < TILE_COUNT; tile++)
		draw_tile(art, tile, (tile - 1.0) * TILE);

	uint8_t cells[ROWS][COLUMNS];
	for (uint32_t row = 0; row < ROWS; row++)
		for (uint32_t column = 0; column < COLUMNS; column++)
			cells[row][column] = (uint8_t)tile_at(column, row);
	struct blitd_surface *map =
		blitd_surface_create(stage->blitd, NULL, COLUMNS, ROWS, BLITD_FORMAT_C8);
	blitd_upload(map, 0, 0, &(struct blitd_pixels){cells, COLUMNS, ROWS, COLUMNS, BLITD_FORMAT_C8});

	struct blitd_object *level = add_layer(stage, plane, map, 0, 1);
	blitd_set_surface(level, BLITD_PROPERTY_TILES, tiles);
	blitd_set_size(level, BLITD_PROPERTY_TILE_SIZE, TILE, TILE);
}

static void draw_leg(struct blitd_canvas *art, uint32_t color, double x, double phase)
{
	double foot = x + 5 * sin(phase), lift = 2 * fmax(cos(phase), 0);
	blitd_draw_line(art, BLITD_PAINT(color, .stroke = 3), x, 22, foot, 30 - lift);
	block(art, 0xffc87848, foot - 2, 30 - lift, 5, 2);
}

static struct blitd_surface *make_hero(struct blitd *blitd)
{
	struct blitd_canvas *art;
	struct blitd_surface *sheet = art_sheet(blitd, HERO * STRIDES, HERO, &art);
	for (int frame = 0; frame < STRIDES; frame++) {
		double phase = 2 * M_PI * frame / STRIDES, x = (frame + 0.5) * HERO, y = frame % 4 == 2;
		draw_leg(art, 0xff4a5c9c, x, phase + M_PI);
		draw_leg(art, 0xff7088d0, x, phase);
		blitd_draw_round_rect(art, BLITD_PAINT(0xffa85c38), x - 9, y + 14, 6, 8, 2);
		blitd_draw_round_rect(art, BLITD_PAINT(0xffffc840), x - 4, y + 13, 9, 11, 3);
		blitd_draw_line(art, BLITD_PAINT(0xffd88c28, .stroke = 3, .cap = BLITD_CAP_ROUND), x,
			y + 16, x - 4 * sin(phase), y + 21);
		blitd_draw_circle(art, BLITD_PAINT(0xffffd8b8), x + 1, y + 8, 5);
		blitd_draw_pie(art, BLITD_PAINT(0xff38b8c8), x, y + 7, 6, -110, 90);
		block(art, 0xff38b8c8, x, y + 5, 9, 2);
		block(art, 0xff281830, x + 3, y + 8, 1, 2);
		blitd_draw_polyline(art, BLITD_PAINT(0xfff04858, .stroke = 2),
			(double[]){x + 4, y + 13, x - 5, y + 13, x - 11, y + 11 + 2 * sin(phase)}, 3);
	}
	return sheet;
}

static void set_off(const struct walk *walk)
{
	blitd_set_int(
		walk->hero, BLITD_PROPERTY_MIRROR, walk->returning ? BLITD_MIRROR_X : BLITD_MIRROR_NONE);
	blitd_animate_length(walk->hero, BLITD_PROPERTY_X, 0, walk->returning ? START : END,
		BLITD_ANIMATION(.duration = BLITD_SECONDS((END - START) / 60.0)));
}

static void add_hero(struct walk *walk, const struct stage *stage, struct blitd_object *plane)
{
	walk->hero = add_sprite(stage, plane, make_hero(stage->blitd), START, GROUND * TILE);
	blitd_set_point(walk->hero, BLITD_PROPERTY_ANCHOR, 0.5, 1);
	blitd_set_size(walk->hero, BLITD_PROPERTY_FRAME_SIZE, HERO, HERO);
	struct blitd_keyframe strides[STRIDES];
	for (int frame = 0; frame < STRIDES; frame++)
		strides[frame] = (struct blitd_keyframe){frame, BLITD_SECONDS(0.06)};
	blitd_sequence(walk->hero, BLITD_PROPERTY_FRAME, strides, STRIDES,
		BLITD_ANIMATION(.passes = BLITD_FOREVER));
	set_off(walk);
}

/* Red comes up first, as at dawn. */
static void fade_in(const struct stage *stage, struct blitd_object *view)
{
	struct blitd_object *fade = add_object(stage, view, BLITD_KIND_FADE, 0, 0);
	for (enum blitd_property channel = BLITD_PROPERTY_RED; channel <= BLITD_PROPERTY_BLUE;
		channel++) {
		int64_t duration = BLITD_SECONDS(0.8 + 0.3 * (channel - BLITD_PROPERTY_RED));
		blitd_set_number(fade, channel, 0);
		blitd_animate_number(
			fade, channel, 1, BLITD_ANIMATION(.duration = duration, .ease = BLITD_EASE_OUT));
	}
}

static void build(void *state, const struct stage *stage)
{
	struct walk *walk = state;
	struct blitd *blitd = stage->blitd;
	struct blitd_object *view = add_logical_group(stage, WIDTH, HEIGHT);
	struct blitd_object *plane = add_object(stage, view, BLITD_KIND_SCROLL, 0, 0);
	add_layer(stage, plane, make_sky(blitd), 0, 0);
	add_layer(stage, plane, make_clouds(blitd), 0, 0.05);
	add_layer(stage, plane, make_range(blitd, 3, 80, 0xff7c4488, 0xffe88890), 80, 0.12);
	add_layer(stage, plane, make_range(blitd, 4, 50, 0xff523478, 0xffb86488), 122, 0.25);
	add_layer(stage, plane, make_forest(blitd, 60, 34, 0xff47306c), 102, 0.45);
	add_layer(stage, plane, make_forest(blitd, 17, 80, 0xff261f4c), 116, 0.7);
	add_level(stage, plane);
	add_hero(walk, stage, plane);
	blitd_set_object(plane, BLITD_PROPERTY_FOLLOW, walk->hero);
	blitd_set_size(plane, BLITD_PROPERTY_DEAD_ZONE, 48, HEIGHT);
	blitd_set_rect(plane, BLITD_PROPERTY_WORLD, (struct blitd_rect){0, 0, COLUMNS * TILE, HEIGHT});
	if (stage->endless)
		fade_in(stage, view);
}

static void finished(void *state, const struct blitd_event *event)
{
	struct walk *walk = state;
	if (event->object == walk->hero) {
		walk->returning = !walk->returning;
		set_off(walk);
	}
}

const struct demo_scene parallax_scene = {
	.name = "parallax",
	.summary = "a side scroller: layers, a tile map and a camera that follows",
	.state_size = sizeof(struct walk),
	.build = build,
	.finished = finished,
};
