/* Random primitives of every kind, and a way to run them. Include it after cmocka.h. */
#pragma once

#include "render/batch/batch.h"
#include "render/pixel/picture.h"
#include "util/fixed.h"

#define SIDE 32
#define HEADER(NAME, name) \
	wire_primitive_header(WIRE_PRIMITIVE_##NAME, sizeof(struct primitive_##name))

union primitive {
	uint32_t header;
	int32_t words[72];
	struct primitive_clip clip;
	struct primitive_clear clear;
	struct primitive_pixel pixel;
	struct primitive_hline hline;
	struct primitive_vline vline;
	struct primitive_line line;
	struct primitive_rect rect;
	struct primitive_blit blit;
	struct primitive_round_rect round_rect;
	struct primitive_ellipse ellipse;
	struct primitive_triangle triangle;
};

/*
 * A letter for each word: paint takes `P` and `.`; then coordinate, stroke, radius, angle and
 * colour. What follows `*` is repeated. Blits, gradients and the steps of a path are made by hand.
 */
static const char *const layouts[WIRE_PRIMITIVE_COUNT] = {
	[WIRE_PRIMITIVE_CLIP] = "cccc",
	[WIRE_PRIMITIVE_UNCLIP] = "",
	[WIRE_PRIMITIVE_CLEAR] = "P.",
	[WIRE_PRIMITIVE_PIXEL] = "P.cc",
	[WIRE_PRIMITIVE_HLINE] = "P.ccc",
	[WIRE_PRIMITIVE_VLINE] = "P.ccc",
	[WIRE_PRIMITIVE_LINE] = "P.ccccs",
	[WIRE_PRIMITIVE_RECT] = "P.ccccs",
	[WIRE_PRIMITIVE_ROUND_RECT] = "P.ccccrs",
	[WIRE_PRIMITIVE_ELLIPSE] = "P.ccrrs",
	[WIRE_PRIMITIVE_ARC] = "P.ccraas",
	[WIRE_PRIMITIVE_PIE] = "P.ccraas",
	[WIRE_PRIMITIVE_POLYGON] = "P.s*cc",
	[WIRE_PRIMITIVE_POLYLINE] = "P.s*cc",
	[WIRE_PRIMITIVE_TRIANGLE] = "P.cccccckk",
	[WIRE_PRIMITIVE_PIXELS] = "P.*cc",
	[WIRE_PRIMITIVE_LINES] = "P.s*cccc",
	[WIRE_PRIMITIVE_RECTS] = "P.s*cccc",
	[WIRE_PRIMITIVE_PATH] = "P.s",
};

static struct random rng;

static inline bool one_in(uint32_t count)
{
	return random_next(&rng) % count == 0;
}

static inline uint32_t opcode_of(const union primitive *p)
{
	return wire_primitive_opcode(p->header);
}

static inline bool is_painted(uint32_t opcode)
{
	return layouts[opcode] && layouts[opcode][0] == 'P';
}

/* Mostly near the picture, and often on a half; sometimes anywhere, or at an end of the range. */
static inline int32_t random_value(int32_t unit)
{
	if (one_in(24))
		return one_in(2) ? INT32_MIN : INT32_MAX;
	if (one_in(24))
		return (int32_t)random_next(&rng);
	if (one_in(2))
		return random_between(&rng, -8, 2 * SIDE) * unit / 2;
	return random_between(&rng, -4 * unit, SIDE * unit);
}

static inline uint32_t random_color(void)
{
	return random_next(&rng) | (one_in(2) ? COLOR_ALPHA : 0);
}

static inline uint8_t random_below(int32_t count)
{
	return (uint8_t)random_between(&rng, 0, count - 1);
}

static inline int32_t random_word(char letter)
{
	if (letter == 'k')
		return (int32_t)random_color();
	if (letter == 'a')
		return random_value(15 * NUMBER_ONE);
	if (letter == 's' && !one_in(8))
		return one_in(2) ? 0 : random_between(&rng, 1, 5 * COORD_ONE);
	return random_value(COORD_ONE) / (letter == 'r' && !one_in(4) ? 2 : 1);
}

/* Writes up to nine good steps, and counts their words. */
static inline size_t random_steps(int32_t *words)
{
	size_t count = 0;
	int32_t role = BLITD_STEP_CLOSE;
	for (size_t least = random_below(8); count < least;) {
		role = role == BLITD_STEP_CLOSE ? BLITD_STEP_MOVE : random_below(WIRE_STEP_COUNT);
		for (int i = role == BLITD_STEP_CURVE ? 3 : 1; i > 0; i--, count++) {
			words[3 * count] = role;
			words[3 * count + 1] = random_word('c');
			words[3 * count + 2] = random_word('c');
		}
	}
	return 3 * count;
}

/* `styles` are those that it may have. Not for a blit or a gradient. */
static inline union primitive random_shape(
	uint32_t opcode, const struct wire_format *target, uint8_t styles)
{
	union primitive p = {0};
	const char *letter = layouts[opcode];
	size_t count = 1;
	assert_non_null(letter);
	for (; *letter && *letter != '*'; letter++)
		p.words[count++] = random_word(*letter);
	for (size_t i = *letter ? random_below(7) * strlen(letter + 1) : 0; i > 0; i--)
		p.words[count++] = random_word('c');
	if (opcode == WIRE_PRIMITIVE_PATH)
		count += random_steps(&p.words[count]);
	p.header = wire_primitive_header(opcode, 4 * count);
	if (!is_painted(opcode))
		return p;

	if (!format_indexed(target))
		styles &= ~BLITD_STYLE_INDEX;
	p.clear.paint = (struct wire_paint){random_color(), random_below(WIRE_BLEND_COUNT),
		random_next(&rng) & styles, random_below(WIRE_CAP_COUNT), random_below(WIRE_JOIN_COUNT)};
	if (one_in(3))
		p.clear.paint.blend = BLITD_BLEND_OVER;
	if (p.clear.paint.style & BLITD_STYLE_INDEX)
		p.clear.paint.color %= 1U << target->bits;
	return p;
}

/* Wraps `inner` in a gradient, whose stops often coincide. */
static inline union primitive random_gradient(const union primitive *inner)
{
	union primitive p = {0};
	size_t count = 1, size = wire_primitive_size(inner->header);
	while (count < 5)
		p.words[count++] = random_value(COORD_ONE);
	int32_t stops = p.words[count++] = one_in(8) ? 16 : random_between(&rng, 1, 4);
	for (int32_t i = 0, offset = 0; i < stops; i++) {
		offset += one_in(4) ? 0 : random_between(&rng, 1, 8) * (NUMBER_ONE / 32);
		p.words[count++] = MIN(offset, NUMBER_ONE);
		p.words[count++] = (int32_t)random_color();
	}
	memcpy(&p.words[count], inner, size);
	p.header = wire_primitive_header(WIRE_PRIMITIVE_GRADIENT, 4 * count + size);
	return p;
}

/* Of surface 0, the target, or 1. */
static inline union primitive random_plain_blit(void)
{
	return (union primitive){.blit = {
								 .header = HEADER(BLIT, blit),
								 .surface = one_in(2),
								 .x = random_value(COORD_ONE) / 4,
								 .y = random_value(COORD_ONE) / 4,
								 .crop_x = random_value(1) / 4,
								 .crop_y = random_value(1) / 4,
								 .crop_width = random_value(1),
								 .crop_height = random_value(1),
								 .blend = random_below(WIRE_BLEND_COUNT),
								 .opacity = (uint8_t)(random_color() >> 24),
								 .tint = ~0U,
								 .scale_x = NUMBER_ONE,
								 .scale_y = NUMBER_ONE,
							 }};
}

static inline struct image small_picture(struct arena arena, const struct wire_format *format)
{
	int32_t least = one_in(8) ? 1 : SIDE / 2;
	int32_t width = random_between(&rng, least, SIDE), height = random_between(&rng, least, SIDE);
	return random_picture(&rng, arena, format, width, height);
}

static inline struct canvas moved_canvas(const struct image *image)
{
	int32_t dx = random_between(&rng, -6, 6), dy = random_between(&rng, -6, 6);
	return (struct canvas){image, dx, dy, rect_move(image_bounds(image), -dx, -dy)};
}

static inline struct canvas clipped_canvas(struct canvas canvas)
{
	struct rect clip = {random_between(&rng, 0, 12), random_between(&rng, 0, 12),
		random_between(&rng, 8, SIDE), random_between(&rng, 8, SIDE)};
	canvas.clip = rect_intersect(rect_move(clip, -canvas.dx, -canvas.dy), canvas.clip);
	return canvas;
}

static inline bool ids_are_slots(void *data, uint32_t *surface, struct fault *fault)
{
	return true;
}

/* Returns the error that refuses it, or 0. */
static inline uint32_t refusal(union primitive p, const struct wire_format *target)
{
	struct batch batch = {.data = &p, .size = wire_primitive_size(p.header)};
	struct fault fault = {0};
	return batch_check(&batch, target, ids_are_slots, NULL, &fault) ? 0 : fault.error;
}

struct job {
	const struct image *sprite; /* surface 1 */
	int64_t slice; /* the budget of each call; 0 for no limit */
	struct rect_log *damage;
};

/* Runs up to eight good primitives as one batch, and returns the budget that they spent. */
static inline int64_t run(
	const struct canvas *canvas, const union primitive *primitives, size_t count, struct job job)
{
	union primitive packed[8];
	const struct image *images[] = {canvas->image, job.sprite};
	static uint32_t spare[SIDE * (SIDE + 2)];
	struct batch batch = {.data = packed, .images = images};
	for (const union primitive *p = primitives; p < primitives + count; p++) {
		memcpy((char *)packed + batch.size, p, wire_primitive_size(p->header));
		batch.size += wire_primitive_size(p->header);
	}
	assert_true(
		batch_check(&batch, canvas->image->format, ids_are_slots, NULL, &(struct fault){0}));

	if (batch_needs_spare(&batch, canvas))
		batch.spare = (uint8_t *)spare;

	struct batch_cursor cursor = BATCH_START;
	int64_t slice = job.slice ? job.slice : INT64_MAX, spent = 0;
	for (bool done = false; !done;) {
		struct batch_cursor before = cursor;
		int64_t budget = slice;
		done = batch_run(&batch, &cursor, canvas, job.damage, &budget);
		assert_true(done || cursor.offset > before.offset ||
			cursor.progress.element > before.progress.element ||
			cursor.progress.rows > before.progress.rows);
		assert_true(done || budget <= 0);
		spent += slice - budget;
	}
	return spent;
}
