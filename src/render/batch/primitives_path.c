/* The primitives that are paths: arcs, pie slices, polygons, polylines and curves. */
#include "render/batch/primitives.h"
#include "render/path/curves.h"

/* What a point costs each time that its path is traced, in pixels. */
#define POINT_COST 8

/*
 * Every band visits every point, so a band may overdraw the budget to do this much for each.
 * Thinner ones would spend most of their time beginning again.
 */
#define BAND_COST_PER_POINT (INT64_C(32) * PATH_STEP_COST)

_Static_assert(sizeof(struct primitive_arc) == sizeof(struct primitive_pie) &&
		sizeof(struct primitive_polygon) == sizeof(struct primitive_polyline),
	"each pair is read through one struct");

static struct arc arc_of(const struct primitive_arc *arc)
{
	return (struct arc){arc->x, arc->y, arc->radius, arc->from, arc->to, arc->stroke,
		wire_primitive_opcode(arc->header) == WIRE_PRIMITIVE_PIE};
}

static struct rect bounds_arc(const void *primitive, const struct runner *runner)
{
	struct arc arc = arc_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	return raster_arc_bounds(&arc, &paint);
}

static void draw_arc(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct arc arc = arc_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	struct canvas canvas = canvas_within(runner, area);
	account_traced(runner, raster_arc_bounds(&arc, &paint), raster_arc(&canvas, &arc, &paint));
}

static size_t coordinate_count(const struct primitive_polygon *polygon)
{
	return (wire_primitive_size(polygon->header) - sizeof(*polygon)) / 4;
}

static struct path path_of(const void *primitive)
{
	const struct primitive_polygon *polygon = primitive;
	if (wire_primitive_opcode(polygon->header) == WIRE_PRIMITIVE_PATH) {
		struct curves curves = curves_of(primitive);
		return curves_flatten(&curves);
	}
	return (struct path){polygon->points, coordinate_count(polygon) / 2,
		wire_primitive_opcode(polygon->header) == WIRE_PRIMITIVE_POLYGON, polygon->stroke};
}

static bool check_path(void *primitive, const struct checker *checker)
{
	size_t count = coordinate_count(primitive);
	if (count % 2)
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, "points",
			"it has %zu coordinates; send an x and a y for each point", count);
	if (count / 2 > BLITD_MAX_POINTS)
		return FAIL(checker->fault, BLITD_ERROR_LIMIT, "points",
			"it has %zu points; split it into paths of at most %d", count / 2, BLITD_MAX_POINTS);
	return check_shape(primitive, checker);
}

static struct rect bounds_path(const void *primitive, const struct runner *runner)
{
	struct path path = path_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	return raster_path_bounds(&path, &paint);
}

static int32_t rows_path(
	const void *primitive, const struct runner *runner, const struct rect *area)
{
	struct path path = path_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	int64_t allowance = MAX(runner->budget, (int64_t)path.count * BAND_COST_PER_POINT);
	struct rect band = *area;

	/* The first guess is right unless the segments crowd towards the top. */
	while (rect_height(band) > 1) {
		int64_t cost = raster_path_cost(&path, &paint, band);
		if (cost <= allowance)
			break;
		band.y1 = band.y0 + (int32_t)MAX(rect_height(band) / (cost / allowance + 1), 1);
	}
	return rect_height(band);
}

static void draw_path(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct path path = path_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	struct canvas canvas = canvas_within(runner, area);
	runner->budget -= (int64_t)path.count * POINT_COST + raster_path_cost(&path, &paint, *area);
	account_traced(runner, *area, raster_path(&canvas, &path, &paint));
}

static bool check_curves(void *primitive, const struct checker *checker)
{
	const struct primitive_path *wire = primitive;
	size_t words = (wire_primitive_size(wire->header) - sizeof(*wire)) / 4;
	if (words % 3)
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, "steps",
			"it has %zu words; send a kind, an x and a y for each step", words);
	struct curves curves = curves_of(wire);
	return curves_check(&curves, checker->fault) && check_shape(primitive, checker);
}

static struct rect bounds_curves(const void *primitive, const struct runner *runner)
{
	struct curves curves = curves_of(primitive);
	struct paint paint = paint_of(primitive, runner);
	return curves_bounds(&curves, &paint);
}

const struct primitive_ops arc_ops = {.check = check_shape, .bounds = bounds_arc, .draw = draw_arc};
const struct primitive_ops pie_ops = {.check = check_shape, .bounds = bounds_arc, .draw = draw_arc};
const struct primitive_ops polygon_ops = {
	.check = check_path, .bounds = bounds_path, .draw = draw_path, .rows = rows_path};
const struct primitive_ops polyline_ops = {
	.check = check_path, .bounds = bounds_path, .draw = draw_path, .rows = rows_path};
const struct primitive_ops path_ops = {
	.check = check_curves, .bounds = bounds_curves, .draw = draw_path, .rows = rows_path};
