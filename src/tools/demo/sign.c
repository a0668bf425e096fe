/* A harbour sign. The program wakes every few seconds, to change the picture and the reading. */
#include <math.h>
#include <stdio.h>

#include "demo.h"

enum {
	WIDTH = 960,
	HEIGHT = 540,
	VIEW_WIDTH = 520,
	VIEW_HEIGHT = 250,
	MAX_KNOTS = 40,
};

static const uint32_t ink = 0xfff2f6ff, dim = 0xff8fa3c8, card = 0xff16233f, accent = 0xff3fe0c5;

struct sign {
	struct blitd_surface *views[2];
	struct blitd_object *view, *gauge, *reading, *bar;
	uint32_t turn;
};

static struct blitd_object *add_text(const struct stage *stage, struct blitd_object *parent,
	const char *words, double x, double y, double size, uint32_t color)
{
	struct blitd_object *text = add_object(stage, parent, BLITD_KIND_TEXT, x, y);
	blitd_set_string(text, BLITD_PROPERTY_TEXT, words);
	blitd_set_number(text, BLITD_PROPERTY_FONT_SIZE, size);
	blitd_set_color(text, BLITD_PROPERTY_COLOR, color);
	return text;
}

static struct blitd_object *add_box(
	const struct stage *stage, struct blitd_object *parent, struct blitd_rect place, uint32_t color)
{
	struct blitd_object *box = add_object(stage, parent, BLITD_KIND_BOX, place.x, place.y);
	set_extent(box, place.width, place.height);
	blitd_set_color(box, BLITD_PROPERTY_COLOR, color);
	blitd_set_number(box, BLITD_PROPERTY_RADIUS, 12);
	return box;
}

static struct blitd_surface *make_view(
	struct blitd *blitd, uint32_t zenith, uint32_t glow, double sun_x)
{
	struct blitd_gradient air = {0, 0, 0, VIEW_HEIGHT * 2, 4,
		{{0, zenith}, {0.62, glow}, {0.62, art_mix(zenith, glow, 0.3)},
			{1, art_mix(zenith, 0xff000010, 0.5)}}};
	struct blitd_canvas *art;
	struct blitd_surface *view = art_sheet(blitd, VIEW_WIDTH * 2, VIEW_HEIGHT * 2, &art);
	blitd_draw_round_rect(art, BLITD_PAINT(0, .gradient = &air, .smooth = true), 0, 0,
		VIEW_WIDTH * 2, VIEW_HEIGHT * 2, 24);
	for (int ring = 5; ring >= 0; ring--)
		blitd_draw_circle(art, BLITD_PAINT(ring ? 0x10fff0c0 : 0xfffff6d8, .smooth = true), sun_x,
			190, 50 + ring * 14);
	for (uint32_t i = 0; i < 18; i++) {
		double length = 40 + art_noise(i, 1) * (50 + i * 9);
		blitd_draw_round_rect(art,
			BLITD_PAINT(art_with_alpha(0xfff0c8, 0.7 - i / 30.0), .smooth = true),
			sun_x - length / 2 + art_noise(i, 2) * 30 - 15, 316 + i * 9, length, 3, 1.5);
	}
	const struct blitd_paint *boat = BLITD_PAINT(0xff101830, .smooth = true);
	blitd_draw_polygon(art, boat, (double[]){430, 350, 620, 346, 586, 380, 452, 380}, 4);
	blitd_draw_triangle(art, boat, (double[]){524, 150, 524, 340, 440, 340}, NULL);
	blitd_draw_triangle(art, boat, (double[]){532, 180, 612, 338, 532, 340}, NULL);
	return view;
}

/* About 0, 0. */
static void draw_gauge(struct blitd_canvas *gauge, double knots)
{
	double radius = 120;
	struct blitd_gradient heat = {
		-radius, 0, radius, 0, 3, {{0, accent}, {0.6, 0xffffd860}, {1, 0xffff5a6a}}};
	struct blitd_paint band =
		*BLITD_PAINT(0xff26385e, .stroke = 16, .cap = BLITD_CAP_ROUND, .smooth = true);
	blitd_draw_arc(gauge, &band, 0, 0, radius, -120, 120);
	band.gradient = &heat;
	blitd_draw_arc(gauge, &band, 0, 0, radius, -120, -120 + 240 * knots / MAX_KNOTS);
	for (int tick = 0; tick <= MAX_KNOTS; tick += 2) {
		double angle = (-120 + 240.0 * tick / MAX_KNOTS) * M_PI / 180, inner = tick % 10 ? 91 : 83;
		double x = sin(angle), y = -cos(angle);
		blitd_draw_line(gauge,
			BLITD_PAINT(tick <= knots ? ink : 0xff3a4e78, .stroke = 2, .smooth = true), inner * x,
			inner * y, 96 * x, 96 * y);
	}
	blitd_draw_text(gauge, BLITD_PAINT(dim), -radius, 44, "KNOTS",
		BLITD_TEXT(.font_size = 16, .width = (int32_t)(radius * 2), .align = BLITD_ALIGN_CENTER));
}

/* The bar's end is the cue for the next turn. */
static void take_turn(struct sign *sign)
{
	int knots = 14 + (int)(art_noise(sign->turn, 7) * 22);
	char figure[16];
	snprintf(figure, sizeof(figure), "%d", knots);
	blitd_set_string(sign->reading, BLITD_PROPERTY_TEXT, figure);
	draw_gauge(blitd_object_canvas(sign->gauge), knots);
	blitd_set_surface(sign->view, BLITD_PROPERTY_SURFACE, sign->views[sign->turn++ % 2]);
	blitd_set_length(sign->bar, BLITD_PROPERTY_WIDTH, 0, 8);
	blitd_animate_length(sign->bar, BLITD_PROPERTY_WIDTH, 1, 0,
		BLITD_ANIMATION(.duration = BLITD_SECONDS(4), .ease = BLITD_EASE_IN_OUT));
}

static void build(void *state, const struct stage *stage)
{
	static const char *const greetings[] = {"Welcome aboard", "ברוכים הבאים", "أهلاً وسهلاً"};
	struct sign *sign = state;
	blitd_draw_clear(stage->backdrop, BLITD_PAINT(0xff0a1224));
	struct blitd_object *board = add_logical_group(stage, WIDTH, HEIGHT);
	struct blitd_object *title = add_text(stage, board, "Harbour ferries", 40, 22, 44, ink);
	blitd_set_string(title, BLITD_PROPERTY_FONT, "Sans Bold");
	struct blitd_object *pier = add_text(stage, board, "Pier 3 · boarding", 920, 30, 20, accent);
	blitd_set_point(pier, BLITD_PROPERTY_ANCHOR, 1, 0);
	blitd_set_color(pier, BLITD_PROPERTY_BACKGROUND, 0xff12403f);
	blitd_set_number(pier, BLITD_PROPERTY_PADDING, 10);
	blitd_set_number(pier, BLITD_PROPERTY_RADIUS, 12);

	sign->views[0] = make_view(stage->blitd, 0xff3a2a80, 0xffff9868, 760);
	sign->views[1] = make_view(stage->blitd, 0xff1868c8, 0xffb8f0f0, 260);
	sign->view = add_object(stage, board, BLITD_KIND_SPRITE, 40, 96);
	set_extent(sign->view, VIEW_WIDTH, VIEW_HEIGHT);
	blitd_set_time(sign->view, BLITD_PROPERTY_TRANSITION, BLITD_SECONDS(1));
	struct blitd_object *caption = add_text(stage, board, "Sunset cruise, 18:40", 60, 300, 24, ink);
	blitd_set_int(caption, BLITD_PROPERTY_SHADOW, 2);

	struct blitd_object *panel =
		add_box(stage, board, (struct blitd_rect){580, 96, 340, VIEW_HEIGHT}, card);
	sign->gauge = add_object(stage, panel, BLITD_KIND_DRAWING, 170, 150);
	sign->reading = add_text(stage, panel, "", 170, 146, 64, ink);
	blitd_set_point(sign->reading, BLITD_PROPERTY_ANCHOR, 0.5, 0.5);

	struct blitd_object *track = add_box(stage, board, (struct blitd_rect){40, 362, 880, 8}, card);
	sign->bar = add_box(stage, track, (struct blitd_rect){0, 0, 8, 8}, accent);
	blitd_unset(sign->bar, BLITD_PROPERTY_HEIGHT);
	for (int i = 0; i < (int)LENGTH(greetings); i++) {
		struct blitd_object *box =
			add_box(stage, board, (struct blitd_rect){40 + i * 300, 386, 280, 72}, card);
		blitd_set_point(
			add_text(stage, box, greetings[i], 140, 36, 28, ink), BLITD_PROPERTY_ANCHOR, 0.5, 0.5);
	}

	struct blitd_object *news = add_text(stage, board,
		"Next sailing at 18:40  •  Bicycles board first  •  Keep your ticket until you land  •  The upper deck is open  •",
		40, 474, 22, 0xff201800);
	blitd_set_length(news, BLITD_PROPERTY_WIDTH, 1, -80);
	blitd_set_color(news, BLITD_PROPERTY_BACKGROUND, 0xffffd860);
	blitd_set_number(news, BLITD_PROPERTY_PADDING, 10);
	blitd_set_number(news, BLITD_PROPERTY_RADIUS, 12);
	blitd_set_number(news, BLITD_PROPERTY_MARQUEE, 90);
	take_turn(sign);
}

static void finished(void *state, const struct blitd_event *event)
{
	struct sign *sign = state;
	if (event->object == sign->bar)
		take_turn(sign);
}

const struct demo_scene sign_scene = {
	.name = "sign",
	.summary = "text in three scripts, a marquee, a gauge and a cross-fade",
	.state_size = sizeof(struct sign),
	.build = build,
	.finished = finished,
};
