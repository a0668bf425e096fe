#include "raster/primitives.h"

#include "pixel/blend.h"
#include "pixel/color.h"
#include "util/fixed.h"

static bool check_blend(uint8_t blend, struct fault *fault)
{
	return blend < WIRE_BLEND_COUNT ||
		FAIL(fault, BLITD_ERROR_INVALID, "blend", "there is no blend %u; use 0 to %u", blend,
			WIRE_BLEND_COUNT - 1);
}

static bool check_zero(uint32_t value, const char *field, struct fault *fault)
{
	return value == 0 ||
		FAIL(fault, BLITD_ERROR_INVALID, field, "%s is %#x, which this blitd does not know; send 0",
			field, value);
}

/* Every painted primitive starts as `clear` does. */
static const struct wire_paint *wire_paint_of(const void *primitive)
{
	return &((const struct primitive_clear *)primitive)->paint;
}

static bool check_paint(void *primitive, const struct checker *checker)
{
	const struct wire_paint *paint = wire_paint_of(primitive);
	return check_blend(paint->blend, checker->fault) &&
		check_zero(paint->style, "style", checker->fault);
}

static inline struct paint paint_of(const void *primitive)
{
	const struct wire_paint *paint = wire_paint_of(primitive);
	return (struct paint){color_premultiply(paint->color), paint->blend};
}

/* The pixels whose centres lie in a rectangle of coordinates. */
static inline struct rect covered(int64_t x, int64_t y, int64_t width, int64_t height)
{
	return (struct rect){coord_to_pixel(x), coord_to_pixel(y), coord_to_pixel(x + width),
		coord_to_pixel(y + height)};
}

static inline void account(struct runner *runner, struct rect area, int64_t pixels)
{
	runner->budget -= pixels;
	if (runner->damage)
		rect_log_add(runner->damage, rect_move(area, runner->canvas->dx, runner->canvas->dy));
}

static struct canvas canvas_within(const struct runner *runner, const struct rect *area)
{
	struct canvas canvas = *runner->canvas;
	canvas.clip = *area;
	return canvas;
}

static void draw_filled(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct canvas *canvas = runner->canvas;
	struct paint paint = paint_of(primitive);
	blend_color(canvas->image, rect_move(*area, canvas->dx, canvas->dy), paint.color, paint.blend);
	account(runner, *area, rect_area(*area));
}

static struct rect bounds_everywhere(const void *primitive, const struct runner *runner)
{
	return RECT_EVERYWHERE;
}

static struct rect bounds_clip(const void *primitive, const struct runner *runner)
{
	const struct primitive_clip *clip = primitive;
	return covered(clip->x, clip->y, clip->width, clip->height);
}

static struct rect bounds_pixel(const void *primitive, const struct runner *runner)
{
	const struct primitive_pixel *point = primitive;
	return covered(point->x, point->y, COORD_ONE, COORD_ONE);
}

static struct rect bounds_hline(const void *primitive, const struct runner *runner)
{
	const struct primitive_hline *line = primitive;
	return covered(line->x, line->y, line->length, COORD_ONE);
}

static struct rect bounds_vline(const void *primitive, const struct runner *runner)
{
	const struct primitive_vline *line = primitive;
	return covered(line->x, line->y, COORD_ONE, line->length);
}

static struct line line_of(const struct primitive_line *line)
{
	return (struct line){coord_to_pixel(line->x0), coord_to_pixel(line->y0),
		coord_to_pixel(line->x1), coord_to_pixel(line->y1)};
}

static struct rect bounds_line(const void *primitive, const struct runner *runner)
{
	struct line line = line_of(primitive);
	return rect_union(rect_at(line.x0, line.y0, 1, 1), rect_at(line.x1, line.y1, 1, 1));
}

static void draw_line(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct paint paint = paint_of(primitive);
	struct rect drawn = raster_line(&canvas, line_of(primitive), &paint);
	if (!rect_empty(drawn))
		account(runner, drawn, MAX(rect_width(drawn), rect_height(drawn)));
}

static struct rect bounds_rect(const void *primitive, const struct runner *runner)
{
	const struct primitive_rect *rect = primitive;
	return covered(rect->x, rect->y, rect->width, rect->height);
}

/* Inlined, it would make every filled rectangle save its registers. */
__attribute__((noinline)) static void draw_outline(
	const struct primitive_rect *rect, struct runner *runner, const struct rect *area)
{
	int32_t width = rect->stroke < 0 ? 0 : MAX(coord_to_pixel(rect->stroke), 1);
	struct rect sides[4];
	size_t count = raster_frame_sides(bounds_rect(rect, runner), width, sides);
	for (size_t i = 0; i < count; i++) {
		struct rect side = rect_intersect(sides[i], *area);
		if (!rect_empty(side))
			draw_filled(rect, runner, &side);
	}
}

static void draw_rect(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_rect *rect = primitive;
	if (rect->stroke == 0)
		draw_filled(rect, runner, area);
	else
		draw_outline(rect, runner, area);
}

static bool check_blit(void *primitive, const struct checker *checker)
{
	struct primitive_blit *blit = primitive;
	return check_blend(blit->blend, checker->fault) &&
		checker->resolve(checker->data, &blit->surface, checker->fault);
}

/* Trims the crop to the surface, leaving the rest where it would have landed. */
static struct blit blit_of(const struct primitive_blit *blit, const struct runner *runner)
{
	const struct image *source = runner->images[blit->surface];
	struct rect crop = rect_at(blit->crop_x, blit->crop_y, blit->crop_width, blit->crop_height);
	crop = rect_intersect(crop, image_bounds(source));
	return (struct blit){
		.source = source,
		.crop = crop,
		.x = rect_saturate((int64_t)coord_to_pixel(blit->x) + crop.x0 - blit->crop_x),
		.y = rect_saturate((int64_t)coord_to_pixel(blit->y) + crop.y0 - blit->crop_y),
		.blend = blit->blend,
		.opacity = blit->opacity,
	};
}

static struct rect bounds_blit(const void *primitive, const struct runner *runner)
{
	struct blit blit = blit_of(primitive, runner);
	return rect_at(blit.x, blit.y, rect_width(blit.crop), rect_height(blit.crop));
}

static void draw_blit(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct blit blit = blit_of(primitive, runner);
	raster_blit(&canvas, &blit);
	account(runner, *area, rect_area(*area));
}

/* Scrolling down from the top would overwrite rows that later bands have yet to read. */
static bool upwards_blit(const void *primitive, const struct runner *runner)
{
	struct blit blit = blit_of(primitive, runner);
	return blit.source->data == runner->canvas->image->data &&
		blit.y + runner->canvas->dy > blit.crop.y0;
}

const struct primitive_ops primitive_ops[WIRE_PRIMITIVE_COUNT] = {
	[WIRE_PRIMITIVE_CLIP] = {NULL, bounds_clip, NULL, NULL},
	[WIRE_PRIMITIVE_UNCLIP] = {NULL, bounds_everywhere, NULL, NULL},
	[WIRE_PRIMITIVE_CLEAR] = {check_paint, bounds_everywhere, draw_filled, NULL},
	[WIRE_PRIMITIVE_PIXEL] = {check_paint, bounds_pixel, draw_filled, NULL},
	[WIRE_PRIMITIVE_HLINE] = {check_paint, bounds_hline, draw_filled, NULL},
	[WIRE_PRIMITIVE_VLINE] = {check_paint, bounds_vline, draw_filled, NULL},
	[WIRE_PRIMITIVE_LINE] = {check_paint, bounds_line, draw_line, NULL},
	[WIRE_PRIMITIVE_RECT] = {check_paint, bounds_rect, draw_rect, NULL},
	[WIRE_PRIMITIVE_BLIT] = {check_blit, bounds_blit, draw_blit, upwards_blit},
};
