/* The clip, and the primitives made of whole rows and columns, or of one line. */
#include "render/batch/primitives.h"
#include "render/path/path.h"
#include "render/shape/line_batch.h"
#include "render/shape/shapes.h"
#include "render/shape/span.h"

static void draw_filled(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct paint paint = paint_of(primitive, runner);
	span_block(runner->canvas, &paint, *area);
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

static bool is_thin(const struct primitive_line *line)
{
	return line->stroke == 0 && !is_smooth(line);
}

static struct stroked_line stroked_line_of(const struct primitive_line *line)
{
	return (struct stroked_line){line->x0, line->y0, line->x1, line->y1, line->stroke};
}

static struct rect bounds_stroked_line(const void *primitive, const struct runner *runner)
{
	struct stroked_line line = stroked_line_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	return raster_stroked_line_bounds(&line, &paint);
}

static struct rect bounds_line(const void *primitive, const struct runner *runner)
{
	if (!is_thin(primitive))
		return bounds_stroked_line(primitive, runner);
	struct line line = line_of(primitive);
	return rect_union(rect_at(line.x0, line.y0, 1, 1), rect_at(line.x1, line.y1, 1, 1));
}

static void draw_line(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct paint paint = paint_of(primitive, runner);
	if (!is_thin(primitive)) {
		struct stroked_line line = stroked_line_of(primitive);
		if (runner->lines)
			line_batch_flush(runner->lines, canvas.image);
		account_traced(runner, *area, raster_stroked_line(&canvas, &line, &paint));
		return;
	}
	struct rect drawn = raster_line(&canvas, line_of(primitive), &paint, runner->lines);
	if (!rect_empty(drawn))
		account(runner, drawn, MAX(rect_width(drawn), rect_height(drawn)));
}

/* A smooth rectangle is a round one with no radius. */
static struct primitive_round_rect round_rect_of(const struct primitive_rect *rect)
{
	return (struct primitive_round_rect){.paint = rect->paint,
		.x = rect->x,
		.y = rect->y,
		.width = rect->width,
		.height = rect->height,
		.stroke = rect->stroke};
}

static struct rect bounds_rect(const void *primitive, const struct runner *runner)
{
	const struct primitive_rect *rect = primitive;
	if (is_smooth(rect)) {
		struct primitive_round_rect round = round_rect_of(rect);
		return round_rect_ops.bounds(&round, runner);
	}
	return covered(rect->x, rect->y, rect->width, rect->height);
}

/* Inlined, it would make every filled rectangle save its registers. */
__attribute__((noinline)) static void draw_outline(
	const struct primitive_rect *rect, struct runner *runner, const struct rect *area)
{
	struct rect sides[4];
	size_t count =
		raster_frame_sides(bounds_rect(rect, runner), stroke_pixels(rect->stroke), sides);
	for (size_t i = 0; i < count; i++) {
		struct rect side = rect_intersect(sides[i], *area);
		if (!rect_empty(side))
			draw_filled(rect, runner, &side);
	}
}

static void draw_rect(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_rect *rect = primitive;
	if (is_smooth(rect)) {
		struct primitive_round_rect round = round_rect_of(rect);
		round_rect_ops.draw(&round, runner, area);
	} else if (rect->stroke == 0) {
		draw_filled(rect, runner, area);
	} else {
		draw_outline(rect, runner, area);
	}
}

const struct primitive_ops clip_ops = {.bounds = bounds_clip};
const struct primitive_ops unclip_ops = {.bounds = bounds_everywhere};
const struct primitive_ops clear_ops = {
	.check = check_paint, .bounds = bounds_everywhere, .draw = draw_filled};
const struct primitive_ops pixel_ops = {
	.check = check_paint, .bounds = bounds_pixel, .draw = draw_filled};
const struct primitive_ops hline_ops = {
	.check = check_paint, .bounds = bounds_hline, .draw = draw_filled};
const struct primitive_ops vline_ops = {
	.check = check_paint, .bounds = bounds_vline, .draw = draw_filled};
const struct primitive_ops line_ops = {
	.check = check_shape, .bounds = bounds_line, .draw = draw_line};
const struct primitive_ops rect_ops = {
	.check = check_shape, .bounds = bounds_rect, .draw = draw_rect};
