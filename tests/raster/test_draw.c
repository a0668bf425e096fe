/* Random batches against a painter that asks of every pixel whether the definitions cover it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "pixel/blend.h"
#include "pixel/picture.h"
#include "pixel/simd.h"
#include "raster/batch.h"

#define TRIALS 1500
#define SIDE 32
#define MAX_PRIMITIVES 6

union primitive {
	uint32_t header;
	int32_t words[9];
	struct primitive_clip clip;
	struct primitive_clear clear;
	struct primitive_pixel pixel;
	struct primitive_hline hline;
	struct primitive_vline vline;
	struct primitive_line line;
	struct primitive_rect rect;
	struct primitive_blit blit;
};

/* Every primitive is padded to the union's size, which a reader must accept. */
struct trial {
	union primitive primitives[MAX_PRIMITIVES];
	size_t count;
	struct image target, expected, sprite;
	struct canvas canvas;
};

static struct random rng;
static struct arena target_arena, expected_arena, sprite_arena, source_arena;

static bool one_in(uint32_t count)
{
	return random_next(&rng) % count == 0;
}

/* Mostly near the picture; sometimes anywhere, or at an end of the range. */
static int32_t random_value(int32_t unit)
{
	if (one_in(16))
		return one_in(2) ? INT32_MIN : INT32_MAX;
	if (one_in(16))
		return (int32_t)random_next(&rng);
	if (one_in(2))
		return random_between(&rng, -8, 2 * SIDE) * unit / 2;
	return random_between(&rng, -4 * unit, SIDE * unit);
}

static union primitive random_primitive(void)
{
	uint32_t opcode = random_between(&rng, 0, WIRE_PRIMITIVE_BLIT);
	if (one_in(3))
		opcode = one_in(2) ? WIRE_PRIMITIVE_LINE : WIRE_PRIMITIVE_BLIT;
	union primitive p = {wire_primitive_header(opcode, sizeof(p))};
	for (size_t i = 1; i < LENGTH(p.words); i++)
		p.words[i] = random_value(256);
	uint8_t blend = (uint8_t)random_between(&rng, 0, WIRE_BLEND_COUNT - 1);
	uint8_t alpha = one_in(2) ? 255 : (uint8_t)random_next(&rng);

	if (opcode == WIRE_PRIMITIVE_BLIT) {
		p.blit = (struct primitive_blit){p.header, one_in(2), p.blit.x / 4, p.blit.y / 4,
			random_value(1) / 4, random_value(1) / 4, random_value(1), random_value(1), blend,
			alpha, 0};
	} else if (opcode != WIRE_PRIMITIVE_CLIP) {
		uint32_t color = (uint32_t)alpha << 24 | random_next(&rng) >> 8;
		p.clear.paint = (struct wire_paint){.color = color, .blend = blend};
	}
	if (opcode == WIRE_PRIMITIVE_RECT && !one_in(4))
		p.rect.stroke = one_in(2) ? 0 : random_between(&rng, 1, 4 * 256);
	if (opcode == WIRE_PRIMITIVE_LINE && one_in(8)) {
		/* Both ends are far away, yet it crosses the picture. */
		p.line.x0 = random_between(&rng, -INT32_MAX / 2, INT32_MAX / 2);
		p.line.y0 = random_between(&rng, -INT32_MAX / 2, INT32_MAX / 2);
		p.line.x1 = SIDE * 256 - p.line.x0;
		p.line.y1 = SIDE * 256 - p.line.y0;
	}
	return p;
}

static struct image small_picture(struct arena arena)
{
	int32_t width = random_between(&rng, 1, SIDE), height = random_between(&rng, 1, SIDE);
	return random_picture(&rng, arena, random_format(&rng), width, height);
}

static void trial_init(struct trial *trial)
{
	trial->count = (size_t)random_between(&rng, 1, MAX_PRIMITIVES);
	for (size_t i = 0; i < trial->count; i++)
		trial->primitives[i] = random_primitive();
	trial->target = small_picture(target_arena);
	trial->sprite = small_picture(sprite_arena);
	trial->expected = clone_picture(expected_arena, &trial->target);
	trial->canvas = canvas_of(&trial->target);
}

static void move_and_clip(struct canvas *canvas)
{
	canvas->dx = random_between(&rng, -6, 6);
	canvas->dy = random_between(&rng, -6, 6);
	struct rect clip = {random_between(&rng, 0, 8), random_between(&rng, 0, 8),
		random_between(&rng, 4, SIDE), random_between(&rng, 4, SIDE)};
	canvas->clip = rect_move(rect_intersect(clip, canvas->clip), -canvas->dx, -canvas->dy);
}

static bool spans(int64_t start, int64_t length, int64_t pixel)
{
	int64_t centre = pixel * 256 + 128;
	return start <= centre && centre < start + length;
}

/* The pixel that a span of length 1 covers. */
static int64_t snap(int64_t coord)
{
	int64_t pixel = coord / 256 - 1;
	while (!spans(coord, 256, pixel))
		pixel++;
	return pixel;
}

static bool on_steep_line(int64_t x0, int64_t y0, int64_t x1, int64_t y1, int64_t x, int64_t y)
{
	int64_t major = llabs(y1 - y0), minor = llabs(x1 - x0), step = y - MIN(y0, y1);
	int64_t start = y0 < y1 ? x0 : x1, end = y0 < y1 ? x1 : x0;
	int64_t offset = major ? (2 * step * minor + major) / (2 * major) : 0;
	return step >= 0 && step <= major && x == (end < start ? start - offset : start + offset);
}

static bool on_line(const struct primitive_line *line, int64_t x, int64_t y)
{
	int64_t x0 = snap(line->x0), y0 = snap(line->y0), x1 = snap(line->x1), y1 = snap(line->y1);
	if (llabs(y1 - y0) >= llabs(x1 - x0))
		return on_steep_line(x0, y0, x1, y1, x, y);
	return on_steep_line(y0, x0, y1, x1, y, x);
}

static bool in_rect(const struct primitive_rect *rect, int64_t x, int64_t y)
{
	return spans(rect->x, rect->width, x) && spans(rect->y, rect->height, y);
}

static bool on_rect(const struct primitive_rect *rect, int64_t x, int64_t y)
{
	int64_t width = MAX(snap(rect->stroke), 1);
	bool hole = in_rect(rect, x - width, y - width) && in_rect(rect, x + width, y + width);
	return in_rect(rect, x, y) && (rect->stroke == 0 || (rect->stroke > 0 && !hole));
}

static bool covers(const union primitive *p, int32_t x, int32_t y)
{
	switch (wire_primitive_opcode(p->header)) {
	case WIRE_PRIMITIVE_CLIP:
		return spans(p->clip.x, p->clip.width, x) && spans(p->clip.y, p->clip.height, y);
	case WIRE_PRIMITIVE_PIXEL:
		return x == snap(p->pixel.x) && y == snap(p->pixel.y);
	case WIRE_PRIMITIVE_HLINE:
		return spans(p->hline.x, p->hline.length, x) && y == snap(p->hline.y);
	case WIRE_PRIMITIVE_VLINE:
		return x == snap(p->vline.x) && spans(p->vline.y, p->vline.length, y);
	case WIRE_PRIMITIVE_LINE:
		return on_line(&p->line, x, y);
	case WIRE_PRIMITIVE_RECT:
		return on_rect(&p->rect, x, y);
	default:
		return true;
	}
}

/* Blending a pixel twice would show, since colours are often translucent. */
static void expect_pixel(const struct trial *trial, const union primitive *p,
	const struct image *before, int32_t x, int32_t y)
{
	struct rect place = rect_at(x + trial->canvas.dx, y + trial->canvas.dy, 1, 1);
	if (wire_primitive_opcode(p->header) != WIRE_PRIMITIVE_BLIT) {
		const struct wire_paint *paint = &p->clear.paint;
		blend_color(&trial->expected, place, color_premultiply(paint->color), paint->blend);
		return;
	}
	const struct primitive_blit *blit = &p->blit;
	const struct image *source = blit->surface ? &trial->sprite : before;
	int64_t u = x - snap(blit->x), v = y - snap(blit->y);
	struct rect sample = rect_at(blit->crop_x + u, blit->crop_y + v, 1, 1);
	if (u >= 0 && u < blit->crop_width && v >= 0 && v < blit->crop_height &&
		!rect_empty(rect_intersect(sample, image_bounds(source)))) {
		blend_image(
			&trial->expected, place, source, sample.x0, sample.y0, blit->blend, blit->opacity);
	}
}

static void expect(const struct trial *trial)
{
	const union primitive *clip = NULL;
	for (const union primitive *p = trial->primitives; p < trial->primitives + trial->count; p++) {
		uint32_t opcode = wire_primitive_opcode(p->header);
		if (opcode == WIRE_PRIMITIVE_CLIP || opcode == WIRE_PRIMITIVE_UNCLIP) {
			clip = p;
			continue;
		}
		struct image before = clone_picture(source_arena, &trial->expected);
		for (int32_t y = trial->canvas.clip.y0; y < trial->canvas.clip.y1; y++) {
			for (int32_t x = trial->canvas.clip.x0; x < trial->canvas.clip.x1; x++) {
				if (covers(p, x, y) && (!clip || covers(clip, x, y)))
					expect_pixel(trial, p, &before, x, y);
			}
		}
	}
}

static bool ids_are_slots(void *data, uint32_t *surface, struct fault *fault)
{
	return true;
}

/* Gives each call a budget of `slice`, and returns how much of them was spent. */
static int64_t run(struct trial *trial, int64_t slice, struct rect_log *damage)
{
	const struct image *images[] = {&trial->target, &trial->sprite};
	struct batch batch = {trial->primitives, trial->count * sizeof(union primitive), images};
	struct fault fault = {0};
	assert_true(batch_check(&batch, FORMAT(XRGB8888), ids_are_slots, NULL, &fault));

	struct batch_cursor cursor = BATCH_START;
	int64_t spent = 0;
	for (bool done = false; !done;) {
		struct batch_cursor before = cursor;
		int64_t budget = slice;
		done = batch_run(&batch, &cursor, &trial->canvas, damage, &budget);
		assert_true(cursor.offset > before.offset || cursor.progress.rows > before.progress.rows);
		assert_true(done || budget <= 0);
		assert_true(budget > -3 * SIDE);
		spent += slice - budget;
	}
	return spent;
}

static void check_trials(bool clipped, bool sliced)
{
	for (int i = 0; i < TRIALS; i++) {
		struct trial trial;
		trial_init(&trial);
		if (clipped)
			move_and_clip(&trial.canvas);
		expect(&trial);
		run(&trial, sliced ? random_between(&rng, 0, 150) : INT64_MAX, NULL);
		assert_true(same_picture(&trial.target, &trial.expected));
	}
}

static void primitives_follow_their_definitions(void **state)
{
	check_trials(false, false);
}

static void clipping_moves_no_pixel(void **state)
{
	check_trials(true, false);
}

static void slicing_changes_no_pixel(void **state)
{
	check_trials(false, true);
	check_trials(true, true);
}

static void damage_covers_every_change(void **state)
{
	for (int i = 0; i < TRIALS; i++) {
		struct trial trial;
		struct rect_log damage = {0};
		trial_init(&trial);
		move_and_clip(&trial.canvas);
		run(&trial, one_in(2) ? random_between(&rng, 0, 150) : INT64_MAX, &damage);

		struct rect clip = rect_move(trial.canvas.clip, trial.canvas.dx, trial.canvas.dy);
		size_t count;
		const struct rect *rects = rect_log_get(&damage, &count);
		for (size_t j = 0; j < count; j++) {
			assert_true(!rect_empty(rects[j]) && rect_contains(clip, rects[j]));
			image_copy(&trial.expected, &trial.target, rects[j]);
		}
		assert_true(same_picture(&trial.target, &trial.expected));
		rect_log_finish(&damage);
	}
}

static void frames_follow_their_definition(void **state)
{
	for (int i = 0; i < TRIALS; i++) {
		struct trial trial;
		trial_init(&trial);
		move_and_clip(&trial.canvas);
		int32_t x = random_between(&rng, -4, 9), y = random_between(&rng, -4, 9);
		int32_t width = random_between(&rng, -2, SIDE), height = random_between(&rng, -2, SIDE);
		int32_t stroke = random_between(&rng, -1, 9);
		trial.count = 1;
		trial.primitives[0].rect =
			(struct primitive_rect){WIRE_PRIMITIVE_RECT, {.color = 0x80ff0000}, x * 256, y * 256,
				width * 256, height * 256, stroke > 0 ? stroke * 256 : -1};
		expect(&trial);
		raster_frame(&trial.canvas, rect_at(x, y, width, height), stroke,
			&(struct paint){0x80800000, BLITD_BLEND_OVER});
		assert_true(same_picture(&trial.target, &trial.expected));
	}
}

static void a_line_costs_what_is_visible(void **state)
{
	struct trial trial = {.count = 1};
	trial.target = random_picture(&rng, target_arena, FORMAT(XRGB8888), SIDE, SIDE);
	trial.canvas = canvas_of(&trial.target);
	trial.primitives[0].line =
		(struct primitive_line){wire_primitive_header(WIRE_PRIMITIVE_LINE, sizeof(union primitive)),
			{.color = ~0U}, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
	assert_in_range(run(&trial, INT64_MAX, NULL), SIDE, 2 * SIDE);
	for (int32_t i = 0; i < SIDE; i++)
		assert_int_equal(pixel_at(&trial.target, i, i), 0xffffff);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(primitives_follow_their_definitions),
		cmocka_unit_test(clipping_moves_no_pixel),
		cmocka_unit_test(slicing_changes_no_pixel),
		cmocka_unit_test(damage_covers_every_change),
		cmocka_unit_test(frames_follow_their_definition),
		cmocka_unit_test(a_line_costs_what_is_visible),
	};
	rng = random_seeded();
	simd_select("auto");
	target_arena = arena_create(8192);
	expected_arena = arena_create(8192);
	sprite_arena = arena_create(8192);
	source_arena = arena_create(8192);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
