/* The smooth forms of the plain shapes. */
#include "raster/outline.h"
#include "raster/path.h"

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

/* A box with elliptical corners, which meet if it is an ellipse. */
struct rounded {
	int64_t x0, y0, x1, y1;
	int64_t radius_x, radius_y;
};

static bool rounded_empty(struct rounded box)
{
	return box.x0 >= box.x1 || box.y0 >= box.y1;
}

static struct rect rounded_bounds(struct rounded box)
{
	return rounded_empty(box) ? (struct rect){0} : pixels_under(box.x0, box.y0, box.x1, box.y1);
}

static void add_rounded(struct outline *outline, struct rounded box)
{
	int64_t left = box.x0 + box.radius_x, right = box.x1 - box.radius_x;
	int64_t top = box.y0 + box.radius_y, bottom = box.y1 - box.radius_y;
	const struct position centres[] = {{right, top}, {right, bottom}, {left, bottom}, {left, top}};

	for (int i = 0; i < 4; i++)
		outline_arc(outline, centres[i], box.radius_x, box.radius_y, i * DEGREES(90), DEGREES(90));
	outline_end_contour(outline);
}

static struct rect draw_rounded(
	const struct canvas *canvas, struct rounded box, int32_t stroke, const struct paint *paint)
{
	struct rounded hole = {box.x0 + stroke, box.y0 + stroke, box.x1 - stroke, box.y1 - stroke,
		MAX(box.radius_x - stroke, 0), MAX(box.radius_y - stroke, 0)};
	struct outline outline;

	if (stroke < 0 || !outline_init(&outline, canvas, rounded_bounds(box)))
		return (struct rect){0};
	add_rounded(&outline, box);
	if (stroke > 0 && !rounded_empty(hole)) {
		outline_begin_hole(&outline);
		add_rounded(&outline, hole);
	}
	return outline_fill(&outline, canvas, paint);
}

static struct rounded rounded_ellipse(const struct smooth_ellipse *ellipse)
{
	int64_t x = ellipse->x, y = ellipse->y;
	return (struct rounded){x - ellipse->radius_x, y - ellipse->radius_y, x + ellipse->radius_x,
		y + ellipse->radius_y, ellipse->radius_x, ellipse->radius_y};
}

struct rect raster_smooth_ellipse_bounds(const struct smooth_ellipse *ellipse)
{
	return rounded_bounds(rounded_ellipse(ellipse));
}

struct rect raster_smooth_ellipse(
	const struct canvas *canvas, const struct smooth_ellipse *ellipse, const struct paint *paint)
{
	return draw_rounded(canvas, rounded_ellipse(ellipse), ellipse->stroke, paint);
}

static struct rounded rounded_rect(const struct smooth_round_rect *rect)
{
	int64_t radius = CLAMP(rect->radius, 0, MIN(rect->width, rect->height) / 2);
	return (struct rounded){
		rect->x, rect->y, rect->x + rect->width, rect->y + rect->height, radius, radius};
}

struct rect raster_smooth_round_rect_bounds(const struct smooth_round_rect *rect)
{
	return rounded_bounds(rounded_rect(rect));
}

struct rect raster_smooth_round_rect(
	const struct canvas *canvas, const struct smooth_round_rect *rect, const struct paint *paint)
{
	return draw_rounded(canvas, rounded_rect(rect), rect->stroke, paint);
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
