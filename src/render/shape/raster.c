#include "render/shape/raster.h"

#include "render/shape/span.h"

void raster_fill(const struct canvas *canvas, struct rect area, const struct paint *paint)
{
	area = rect_intersect(area, canvas->clip);
	if (!rect_empty(area))
		span_block(canvas, paint, area);
}

size_t raster_frame_sides(struct rect area, int32_t width, struct rect sides[static 4])
{
	if (rect_empty(area) || width <= 0)
		return 0;
	if (2 * (int64_t)width >= MIN((int64_t)area.x1 - area.x0, (int64_t)area.y1 - area.y0)) {
		sides[0] = area;
		return 1;
	}
	struct rect hole = {area.x0 + width, area.y0 + width, area.x1 - width, area.y1 - width};
	sides[0] = (struct rect){area.x0, area.y0, area.x1, hole.y0};
	sides[1] = (struct rect){area.x0, hole.y0, hole.x0, hole.y1};
	sides[2] = (struct rect){hole.x1, hole.y0, area.x1, hole.y1};
	sides[3] = (struct rect){area.x0, hole.y1, area.x1, area.y1};
	return 4;
}

void raster_frame(
	const struct canvas *canvas, struct rect area, int32_t width, const struct paint *paint)
{
	struct rect sides[4];
	size_t count = raster_frame_sides(area, width, sides);
	for (size_t i = 0; i < count; i++)
		raster_fill(canvas, sides[i], paint);
}
