/* The smooth forms of the plain shapes. */
#include "render/path/outline.h"
#include "render/path/path.h"

bool raster_smooth_fits(struct rect bounds)
{
	return rect_empty(bounds) || MAX(rect_width(bounds), rect_height(bounds)) <= BLITD_MAX_SMOOTH;
}

bool raster_smooth_check(struct rect bounds, struct fault *fault)
{
	return raster_smooth_fits(bounds) ||
		FAIL(fault, BLITD_ERROR_LIMIT, "style",
			"a smooth shape spans %dx%d pixels; keep it within %d each way, or draw it hard-edged",
			rect_width(bounds), rect_height(bounds), BLITD_MAX_SMOOTH);
}

static bool rounded_empty(const struct rounded *shape)
{
	return shape->x0 >= shape->x1 || shape->y0 >= shape->y1;
}

struct rect raster_smooth_rounded_bounds(const struct rounded *shape)
{
	if (rounded_empty(shape))
		return (struct rect){0};
	return pixels_under(shape->x0, shape->y0, shape->x1, shape->y1);
}

static void add_rounded(struct outline *outline, const struct rounded *shape)
{
	int64_t left = shape->x0 + shape->radius_x, right = shape->x1 - shape->radius_x;
	int64_t top = shape->y0 + shape->radius_y, bottom = shape->y1 - shape->radius_y;
	const struct position centres[] = {{right, top}, {right, bottom}, {left, bottom}, {left, top}};

	for (int i = 0; i < 4; i++)
		outline_arc(
			outline, centres[i], shape->radius_x, shape->radius_y, i * DEGREES(90), DEGREES(90));
	outline_end_contour(outline);
}

struct rect raster_smooth_rounded(const struct canvas *canvas, const struct rounded *shape,
	int32_t stroke, const struct paint *paint)
{
	struct outline outline;

	if (stroke < 0 || !outline_init(&outline, canvas, raster_smooth_rounded_bounds(shape)))
		return (struct rect){0};
	add_rounded(&outline, shape);

	struct rounded hole = {shape->x0 + stroke, shape->y0 + stroke, shape->x1 - stroke,
		shape->y1 - stroke, MAX(shape->radius_x - stroke, 0), MAX(shape->radius_y - stroke, 0)};
	if (stroke > 0 && !rounded_empty(&hole)) {
		outline_begin_hole(&outline);
		add_rounded(&outline, &hole);
	}
	return outline_fill(&outline, canvas, paint);
}

struct rect raster_smooth_triangle_bounds(const int32_t corners[static 6])
{
	return pixels_around(corners, 3, 0);
}

struct rect raster_smooth_triangle(
	const struct canvas *canvas, const int32_t corners[static 6], const struct paint *paint)
{
	struct outline outline;

	if (!outline_init(&outline, canvas, raster_smooth_triangle_bounds(corners)))
		return (struct rect){0};
	for (size_t i = 0; i < 3; i++)
		outline_point(&outline, position_at(corners, i));
	outline_end_contour(&outline);
	return outline_fill(&outline, canvas, paint);
}
