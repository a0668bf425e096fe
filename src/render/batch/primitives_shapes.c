/* Round rectangles, ellipses and triangles. */
#include "render/batch/primitives.h"
#include "render/path/path.h"
#include "render/shape/gradient.h"
#include "render/shape/shapes.h"
#include "render/shape/span.h"

/* A row takes time even if none of it shows. */
static void account_rows(struct runner *runner, const struct rect *area, struct drawn drawn)
{
	runner->budget -= rect_height(*area);
	if (drawn.pixels > 0)
		account(runner, drawn.bounds, drawn.pixels);
}

static struct rect bounds_rounded(const void *primitive, const struct rounded *shape)
{
	return is_smooth(primitive) ? raster_smooth_rounded_bounds(shape) : rounded_bounds(shape);
}

static void draw_rounded(const void *primitive, const struct rounded *shape, int32_t stroke,
	struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct paint paint = paint_of(primitive, runner);

	if (is_smooth(primitive))
		account_traced(runner, raster_smooth_rounded_bounds(shape),
			raster_smooth_rounded(&canvas, shape, stroke, &paint));
	else
		account_rows(runner, area, raster_rounded(&canvas, shape, stroke_pixels(stroke), &paint));
}

static struct rounded round_rect_of(const struct primitive_round_rect *rect)
{
	return rounded_rect(rect->x, rect->y, rect->width, rect->height, rect->radius);
}

static struct rect bounds_round_rect(const void *primitive, const struct runner *runner)
{
	struct rounded shape = round_rect_of(primitive);
	return bounds_rounded(primitive, &shape);
}

static void draw_round_rect(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_round_rect *wire = primitive;
	struct rounded shape = round_rect_of(wire);
	draw_rounded(wire, &shape, wire->stroke, runner, area);
}

static struct rounded ellipse_of(const struct primitive_ellipse *ellipse)
{
	return rounded_ellipse(ellipse->x, ellipse->y, ellipse->radius_x, ellipse->radius_y);
}

static struct rect bounds_ellipse(const void *primitive, const struct runner *runner)
{
	struct rounded shape = ellipse_of(primitive);
	return bounds_rounded(primitive, &shape);
}

static void draw_ellipse(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_ellipse *wire = primitive;
	struct rounded shape = ellipse_of(wire);
	draw_rounded(wire, &shape, wire->stroke, runner, area);
}

static struct triangle triangle_of(const struct primitive_triangle *wire)
{
	return (struct triangle){
		.values = {wire->x0, wire->y0, wire->x1, wire->y1, wire->x2, wire->y2}};
}

static struct rect bounds_triangle(const void *primitive, const struct runner *runner)
{
	struct triangle triangle = triangle_of(primitive);
	return is_smooth(primitive) ? raster_smooth_triangle_bounds(triangle.values)
								: triangle_bounds(&triangle);
}

static void draw_triangle(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_triangle *wire = primitive;
	struct triangle triangle = triangle_of(wire);
	struct canvas canvas = canvas_within(runner, area);
	struct paint paint = paint_of(wire, runner);
	struct gradient shading;

	if (paint_plain(&paint) &&
		(wire->color1 != wire->paint.color || wire->color2 != wire->color1)) {
		const uint32_t colors[] = {
			paint.color, color_premultiply(wire->color1), color_premultiply(wire->color2)};
		gradient_init_shaded(&shading, &triangle, colors);
		paint.gradient = &shading;
	}
	if (is_smooth(wire))
		account_traced(runner, bounds_triangle(wire, runner),
			raster_smooth_triangle(&canvas, triangle.values, &paint));
	else
		account_rows(runner, area, raster_triangle(&canvas, &triangle, &paint));
}

const struct primitive_ops round_rect_ops = {
	.check = check_shape, .bounds = bounds_round_rect, .draw = draw_round_rect};
const struct primitive_ops ellipse_ops = {
	.check = check_shape, .bounds = bounds_ellipse, .draw = draw_ellipse};
const struct primitive_ops triangle_ops = {
	.check = check_shape, .bounds = bounds_triangle, .draw = draw_triangle};
