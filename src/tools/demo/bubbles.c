/* Translucent sprites rise over a sunset that is drawn once, as one batch of shapes. */
#include <math.h>

#include "demo.h"

enum {
	BUBBLE_COUNT = 48,
	SIZE_COUNT = 6,
	STAR_COUNT = 300,
};

static const uint32_t night = 0xff0b0826, violet = 0xff51207a, rose = 0xffff5c8a, gold = 0xffffe27a;
static const uint32_t tints[] = {0xff5ce1ff, 0xffff8ad8, 0xffffd98a, 0xff9dffc8};

struct bubble {
	struct blitd_object *sprite;
	int side;
};

/* The length that everything is sized by, so that tall screens look as good as wide ones. */
static double unit(const struct stage *stage)
{
	return fmin(stage->width, stage->height);
}

static int horizon(const struct stage *stage)
{
	return stage->height * 2 / 3;
}

static uint32_t sky_color(const struct stage *stage, int y)
{
	double down = (double)y / horizon(stage);
	return art_mix(art_mix(night, violet, down * 1.4), rose, pow(down, 4));
}

static void draw_sky(const struct stage *stage)
{
	for (int y = 0; y < horizon(stage); y++)
		blitd_draw_hline(stage->backdrop, BLITD_PAINT(sky_color(stage, y)), 0, y, stage->width);
	for (uint32_t i = 0; i < STAR_COUNT; i++) {
		double down = art_noise(i, 0), x = floor(art_noise(i, 1) * stage->width);
		double y = floor(down * horizon(stage));
		uint32_t color = art_with_alpha(0xffffff, (1 - down) * art_noise(i, 2));
		blitd_draw_pixel(stage->backdrop, BLITD_PAINT(color), x, y);
		if (i % 12 == 0) {
			blitd_draw_hline(stage->backdrop, BLITD_PAINT(color), x - 2, y, 5);
			blitd_draw_vline(stage->backdrop, BLITD_PAINT(color), x, y - 2, 5);
		}
	}
}

/* A disc of horizontal runs, cut by slits that widen towards the horizon. */
static void draw_sun(const struct stage *stage)
{
	double radius = unit(stage) * 0.26, center = horizon(stage) - radius * 0.55;
	for (int y = (int)ceil(center - radius); y < horizon(stage); y++) {
		double down = (y - center) / radius;
		if (fmod((down + 1) * 7, 1) < (down + 0.35) * 0.5)
			continue;
		double half = radius * sqrt(fmax(1 - down * down, 0));
		double left = ceil(stage->width * 0.5 - half), length = stage->width - 2 * left;
		uint32_t color = art_mix(gold, 0xffff4f7b, (down + 0.9) / 1.5);
		uint32_t fringe = art_with_alpha(color, half - length / 2);
		blitd_draw_hline(stage->backdrop, BLITD_PAINT(fringe), left - 1, y, length + 2);
		blitd_draw_hline(stage->backdrop, BLITD_PAINT(color), left, y, length);
	}
}

/* Mountains of vertical runs, with a valley for the sun. */
static void draw_ridge(const struct stage *stage, uint32_t color, double scale, double phase)
{
	for (int x = 0; x < stage->width; x++) {
		double across = (x - stage->width * 0.5) / unit(stage), peaks = 0;
		for (int octave = 1; octave <= 16; octave *= 2)
			peaks += fabs(asin(sin(across * 4.3 * octave + phase * (octave + 2)))) / octave;
		double height = unit(stage) * scale * peaks * fmin(fabs(across) * 1.6, 1);
		double top = horizon(stage) - floor(height);
		uint32_t fringe = art_with_alpha(color, height - floor(height));
		blitd_draw_pixel(stage->backdrop, BLITD_PAINT(fringe), x, top - 1);
		blitd_draw_vline(stage->backdrop, BLITD_PAINT(color), x, top, floor(height));
	}
}

static void draw_floor(const struct stage *stage)
{
	struct blitd_canvas *canvas = stage->backdrop;
	int top = horizon(stage), depth = stage->height - top, middle = stage->width / 2;
	const struct blitd_paint *wire = BLITD_PAINT(0xb040e0ff);

	blitd_draw_clip(canvas, 0, top, stage->width, depth);
	blitd_draw_clear(canvas, BLITD_PAINT(night));
	for (int i = -24; i <= 24; i++)
		blitd_draw_line(canvas, wire, middle + round(i * stage->width / 48.0), top,
			middle + round(i * stage->width / 7.0), stage->height);
	for (int i = 1; i <= 12; i++)
		blitd_draw_hline(canvas, wire, 0, top + round(depth * pow(i / 12.5, 2.4)), stage->width);
	for (int y = 0; y < depth; y++) {
		uint32_t haze = art_with_alpha(0xa02c88, pow(1 - (double)y / depth, 4));
		blitd_draw_hline(canvas, BLITD_PAINT(haze), 0, top + y, stage->width);
	}
	blitd_draw_unclip(canvas);
}

static void draw_title(const struct stage *stage)
{
	static const char *const rows[] = {
		"#    #  #  #      #",
		"#    #    ###     #",
		"###  #  #  #    ###",
		"#  # #  #  #   #  #",
		"###  ## #  ##   ###",
	};
	double cell = fmax(floor(unit(stage) / 48), 1), left = cell * 4, top = cell * 4;
	double width = cell * 23, height = cell * 9, gap = floor(cell / 6);
	blitd_draw_rect(stage->backdrop, BLITD_PAINT(0x18ffffff), cell * 2, cell * 2, width, height);
	blitd_draw_rect(stage->backdrop, BLITD_PAINT(0x805ce1ff, .stroke = fmax(gap, 1)), cell * 2,
		cell * 2, width, height);
	for (size_t y = 0; y < LENGTH(rows); y++)
		for (size_t x = 0; rows[y][x]; x++)
			if (rows[y][x] == '#')
				blitd_draw_rect(stage->backdrop,
					BLITD_PAINT(art_mix(0xffffffff, tints[0], (double)y / 4)),
					left + (double)x * cell, top + (double)y * cell, cell - gap, cell - gap);
}

/* Clear in the middle and bright at the rim, with a highlight and its faint echo. */
static uint32_t shade_bubble(double x, double y, uint32_t tint)
{
	double radius = hypot(x, y), edge = fmin((1 - radius) / 0.05, 1);
	double shine = exp(-pow(hypot(x + 0.38, y + 0.42) / 0.17, 2)) +
		0.35 * exp(-pow(hypot(x - 0.4, y - 0.5) / 0.25, 2));
	uint32_t color = art_mix(art_mix(tint, 0xffb48cff, (x + y + 0.6) / 2.4), 0xffffffff, shine);
	return art_with_alpha(color, fmin(0.1 + 0.8 * pow(radius, 5) + shine, 1) * edge);
}

static void build(void *state, const struct stage *stage)
{
	draw_sky(stage);
	draw_sun(stage);
	draw_ridge(stage, 0xff43196b, 0.13, 0.9);
	draw_ridge(stage, 0xff1d0d3d, 0.075, 2.3);
	draw_floor(stage);
	draw_title(stage);

	struct bubble *bubbles = state;
	struct blitd_surface *pictures[SIZE_COUNT * LENGTH(tints)];
	for (size_t i = 0; i < BUBBLE_COUNT; i++) {
		size_t look = i % LENGTH(pictures), size = look / LENGTH(tints);
		int side = 4 + (int)(unit(stage) * 0.025 * pow(1.45, (double)size));
		if (look == i)
			pictures[look] = art_shade(stage->blitd, side, shade_bubble, tints[i % LENGTH(tints)]);
		bubbles[i] =
			(struct bubble){blitd_object_create(stage->blitd, NULL, BLITD_KIND_SPRITE), side};
		blitd_set_surface(bubbles[i].sprite, BLITD_PROPERTY_SURFACE, pictures[look]);
		blitd_set_int(bubbles[i].sprite, BLITD_PROPERTY_Z, (int32_t)size);
		blitd_set_point(bubbles[i].sprite, BLITD_PROPERTY_ANCHOR, 0.5, 0);
	}
}

/* Larger bubbles are nearer, so they pass in front and move faster. */
static void animate(void *state, const struct stage *stage, double seconds)
{
	const struct bubble *bubbles = state;
	for (uint32_t i = 0; i < BUBBLE_COUNT; i++) {
		double side = bubbles[i].side, journey = stage->height + side;
		double speed = unit(stage) * 0.04 + side * (0.6 + 0.5 * art_noise(i, 3));
		double risen = fmod(art_noise(i, 4) * journey + speed * seconds, journey);
		double sway = side * 0.5 * sin(seconds * (0.6 + art_noise(i, 5)) + i);
		double lane = fmod(i * 0.618034, 1) * stage->width;
		blitd_move(bubbles[i].sprite, lane + sway, stage->height - risen);
	}
}

const struct demo_scene bubbles_scene = {
	.name = "bubbles",
	.summary = "translucent sprites over batch-drawn shapes",
	.state_size = sizeof(struct bubble[BUBBLE_COUNT]),
	.build = build,
	.animate = animate,
};
