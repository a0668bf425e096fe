/* Random batches against a painter that asks of every pixel whether the definitions cover it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/path/path.h"
#include "render/pixel/blend.h"
#include "render/pixel/simd.h"
#include "trial.h"

#define TRIALS 2500
#define MAX_PRIMITIVES 5

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 wide;
#else
typedef long double wide;
#endif

struct trial {
	union primitive primitives[MAX_PRIMITIVES];
	size_t count;
	struct image target, expected, sprite;
	struct canvas canvas;
};

static struct arena target_arena, expected_arena, sprite_arena, source_arena;

static int32_t random_far(void)
{
	return random_between(&rng, -INT32_MAX / 2, INT32_MAX / 2);
}

/* Makes a shape vast, with an edge that still crosses the picture. */
static void enlarge(union primitive *p)
{
	if (opcode_of(p) == WIRE_PRIMITIVE_ELLIPSE) {
		int32_t a = abs(random_far()) / 5, b = one_in(2) ? a : abs(random_far()) / 5;
		p->ellipse.radius_x = 5 * a;
		p->ellipse.radius_y = 5 * b;
		p->ellipse.x = 2176 + (one_in(2) ? 3 : -3) * a;
		p->ellipse.y = 2176 + (one_in(2) ? 4 : -4) * b;
	} else if (opcode_of(p) == WIRE_PRIMITIVE_LINE || opcode_of(p) == WIRE_PRIMITIVE_TRIANGLE) {
		for (int i = 3; i < 5; i++) {
			p->words[i] = random_far() / 3 * 5;
			p->words[i + 2] = SIDE * 256 - p->words[i];
		}
	}
}

static union primitive random_primitive(const struct wire_format *format)
{
	static const uint8_t often[] = {WIRE_PRIMITIVE_LINE, WIRE_PRIMITIVE_BLIT,
		WIRE_PRIMITIVE_ROUND_RECT, WIRE_PRIMITIVE_ELLIPSE, WIRE_PRIMITIVE_TRIANGLE};
	uint32_t opcode =
		one_in(3) ? random_below(WIRE_PRIMITIVE_BLIT) : often[random_below(LENGTH(often))];
	if (opcode == WIRE_PRIMITIVE_BLIT)
		return random_plain_blit();

	union primitive p = random_shape(opcode, format, 0);
	if (opcode == WIRE_PRIMITIVE_LINE)
		p.line.stroke = 0;
	if (opcode == WIRE_PRIMITIVE_TRIANGLE)
		p.triangle.color1 = p.triangle.color2 = p.triangle.paint.color;
	if (opcode == WIRE_PRIMITIVE_ELLIPSE && one_in(2))
		p.ellipse.radius_y = p.ellipse.radius_x;
	if (one_in(6))
		enlarge(&p);
	/* A reader must accept fields that it does not know. */
	p.header = wire_primitive_header(opcode, wire_primitive_size(p.header) + 4 * (size_t)one_in(4));
	return p;
}

static void trial_init(struct trial *trial)
{
	trial->target = small_picture(target_arena, one_in(2) ? FORMAT(ARGB8888) : random_format(&rng));
	trial->sprite = small_picture(sprite_arena, random_format(&rng));
	trial->expected = clone_picture(expected_arena, &trial->target);
	trial->canvas =
		one_in(2) ? canvas_of(&trial->target) : clipped_canvas(moved_canvas(&trial->target));
	trial->count = (size_t)random_between(&rng, 1, MAX_PRIMITIVES);
	for (size_t i = 0; i < trial->count; i++)
		trial->primitives[i] = random_primitive(trial->target.format);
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

/* A centre on the curve is inside only on the left. */
static bool in_ellipse(wide u, wide v, wide a, wide b)
{
	wide excess = u * u * b * b + v * v * a * a - a * a * b * b;
	return excess < 0 || (excess == 0 && u < 0);
}

/* A rectangle, and the radii of its corners. */
struct oval {
	int64_t x, y, width, height, a, b;
};

static bool in_oval(struct oval o, int64_t x, int64_t y)
{
	if (!spans(o.x, o.width, x) || !spans(o.y, o.height, y))
		return false;
	if (o.a <= 0 || o.b <= 0 || spans(o.x + o.a, o.width - 2 * o.a, x))
		return true;
	x = x * 256 + 128 - o.x;
	y = y * 256 + 128 - o.y;
	return in_ellipse((wide)(x - CLAMP(x, o.a, o.width - o.a)),
		(wide)(y - CLAMP(y, o.b, o.height - o.b)), (wide)o.a, (wide)o.b);
}

static bool on_oval(struct oval o, int32_t stroke, int64_t x, int64_t y)
{
	int64_t by = MAX(snap(stroke), 1) * 256;
	struct oval inner = {
		o.x + by, o.y + by, o.width - 2 * by, o.height - 2 * by, o.a - by, o.b - by};
	bool hole = in_oval(inner, x, y) && in_oval(o, x - 1, y) && in_oval(o, x + 1, y) &&
		in_oval(o, x, y - 1) && in_oval(o, x, y + 1);
	return in_oval(o, x, y) && (stroke == 0 || (stroke > 0 && !hole));
}

static bool on_round_rect(const struct primitive_round_rect *r, int64_t x, int64_t y)
{
	int64_t side = MIN(r->width, r->height), radius = MIN(r->radius, side / 2);
	return on_oval((struct oval){r->x, r->y, r->width, r->height, radius, radius}, r->stroke, x, y);
}

static bool on_ellipse(const struct primitive_ellipse *e, int64_t x, int64_t y)
{
	int64_t a = e->radius_x, b = e->radius_y;
	return on_oval((struct oval){e->x - a, e->y - b, 2 * a, 2 * b, a, b}, e->stroke, x, y);
}

/* The side of an edge that a centre is on, once nudged right and, far less, down. */
static int side_of(int64_t x0, int64_t y0, int64_t x1, int64_t y1, int64_t x, int64_t y)
{
	wide cross =
		(wide)(x1 - x0) * (wide)(y * 256 + 128 - y0) - (wide)(y1 - y0) * (wide)(x * 256 + 128 - x0);
	if (cross == 0)
		cross = (wide)(y0 != y1 ? y0 - y1 : x1 - x0);
	return (cross > 0) - (cross < 0);
}

static bool in_triangle(const struct primitive_triangle *t, int64_t x, int64_t y)
{
	return abs(side_of(t->x0, t->y0, t->x1, t->y1, x, y) +
			   side_of(t->x1, t->y1, t->x2, t->y2, x, y) +
			   side_of(t->x2, t->y2, t->x0, t->y0, x, y)) == 3;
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
	case WIRE_PRIMITIVE_ROUND_RECT:
		return on_round_rect(&p->round_rect, x, y);
	case WIRE_PRIMITIVE_ELLIPSE:
		return on_ellipse(&p->ellipse, x, y);
	case WIRE_PRIMITIVE_TRIANGLE:
		return in_triangle(&p->triangle, x, y);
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

static void primitives_follow_their_definitions(void **state)
{
	for (int i = 0; i < TRIALS; i++) {
		struct trial trial;
		trial_init(&trial);
		expect(&trial);
		run(&trial.canvas, trial.primitives, trial.count,
			(struct job){
				.sprite = &trial.sprite, .slice = one_in(2) ? 0 : random_between(&rng, 1, 150)});
		assert_true(same_picture(&trial.target, &trial.expected));
	}
}

static void frames_follow_their_definition(void **state)
{
	for (int i = 0; i < TRIALS / 4; i++) {
		struct trial trial;
		trial_init(&trial);
		int32_t x = random_between(&rng, -4, 9), y = random_between(&rng, -4, 9);
		int32_t width = random_between(&rng, -2, SIDE), height = random_between(&rng, -2, SIDE);
		int32_t stroke = random_between(&rng, -1, 9);
		trial.count = 1;
		trial.primitives[0].rect =
			(struct primitive_rect){WIRE_PRIMITIVE_RECT, {.color = 0x80ff0000}, x * 256, y * 256,
				width * 256, height * 256, stroke > 0 ? stroke * 256 : -1};
		expect(&trial);
		raster_frame(&trial.canvas, rect_at(x, y, width, height), stroke,
			&(struct paint){.color = 0x80800000});
		assert_true(same_picture(&trial.target, &trial.expected));
	}
}

/* Four triangles about any point fill a square, once. */
static void triangles_neither_overlap_nor_gap(void **state)
{
	struct image image = random_picture(&rng, target_arena, FORMAT(ARGB8888), SIDE, SIDE);
	struct canvas canvas = canvas_of(&image);
	const int32_t ends[] = {128, 128, SIDE * 256 + 128, SIDE * 256 + 128, 128, 128};
	const uint32_t color = 0x01ffffff;

	for (int i = 0; i < TRIALS / 10; i++) {
		int32_t x = random_between(&rng, 1, 2 * SIDE) * 128,
				y = random_between(&rng, 1, 2 * SIDE) * 128;
		memset(image.data, 0, image_size(&image));
		for (int j = 0; j < 4; j++) {
			union primitive p = {
				.triangle = {HEADER(TRIANGLE, triangle), {color, BLITD_BLEND_ADD}, x, y,
					ends[j + 1], ends[j], ends[j + 2], ends[j + 1], color, color}};
			run(&canvas, &p, 1, (struct job){0});
		}
		for (int32_t at = 0; at < SIDE * SIDE; at++)
			assert_int_equal(pixel_at(&image, at % SIDE, at / SIDE), 0x01010101);
	}
}

static void vast_shapes_cost_what_is_visible(void **state)
{
	const struct wire_paint white = {.color = ~0U};
	const int32_t fifth = INT32_MAX / 5;
	const union primitive shapes[] = {
		{.line = {HEADER(LINE, line), white, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}},
		{.ellipse = {HEADER(ELLIPSE, ellipse), white, 4 * fifth, SIDE * 256 - 3 * fifth, 5 * fifth,
			 5 * fifth, 1}},
		{.triangle = {HEADER(TRIANGLE, triangle), white, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX,
			 INT32_MAX - 1024, INT32_MAX, ~0U, ~0U}},
	};
	struct image image = random_picture(&rng, target_arena, FORMAT(ARGB8888), SIDE, SIDE);
	struct canvas canvas = moved_canvas(&image);
	canvas.dx = SIDE / 2;
	canvas.clip = rect_move(image_bounds(&image), -canvas.dx, -canvas.dy);

	for (size_t i = 0; i < LENGTH(shapes); i++) {
		memset(image.data, 0, image_size(&image));
		int64_t spent = run(&canvas, &shapes[i], 1, (struct job){0}), visible = 0;
		for (int32_t at = 0; at < SIDE * SIDE; at++)
			visible += pixel_at(&image, at % SIDE, at / SIDE) != 0;
		assert_true(visible > 0);
		assert_in_range(spent, visible, visible + SIDE + SIDE);
	}
}

static void runs_yield_between_and_inside_elements(void **state)
{
	struct image image = random_picture(&rng, target_arena, FORMAT(XRGB8888), SIDE, SIDE);
	struct canvas canvas = canvas_of(&image);
	for (uint32_t size = 0; size <= 1 << 29; size += 1 << 29) {
		union primitive p = {wire_primitive_header(WIRE_PRIMITIVE_RECTS, 4 * (size_t)68)};
		for (int i = 4; i < 68; i += 4)
			p.words[i + 2] = p.words[i + 3] = size;
		struct batch batch = {.data = &p, .size = wire_primitive_size(p.header)};
		int64_t budget = 100;
		assert_false(batch_run(&batch, &BATCH_START, &canvas, NULL, &budget));
		assert_true(budget <= 0 && budget > -2 * (int64_t)SIDE);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(primitives_follow_their_definitions),
		cmocka_unit_test(frames_follow_their_definition),
		cmocka_unit_test(triangles_neither_overlap_nor_gap),
		cmocka_unit_test(vast_shapes_cost_what_is_visible),
		cmocka_unit_test(runs_yield_between_and_inside_elements),
	};
	rng = random_seeded();
	simd_select("auto");
	assert_true(raster_reserve_paths(1));
	target_arena = arena_create(8192);
	expected_arena = arena_create(8192);
	sprite_arena = arena_create(8192);
	source_arena = arena_create(8192);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
