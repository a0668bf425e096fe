#include <stdlib.h>

#include "render/shape/shapes.h"
#include "render/shape/span_writer.h"
#include "util/fixed.h"

/* Where an edge crosses a row's centre: exactly x - excess / height, with x rounded up. */
struct edge {
	int64_t x, excess, height;
	int64_t step, excess_step; /* from row to row */
};

/* `top` is above `bottom`, and the centre of row y between them. */
static struct edge edge_at(struct corner top, struct corner bottom, int32_t y)
{
	int64_t width = (int64_t)bottom.x - top.x, height = (int64_t)bottom.y - top.y;
	int64_t down = (int64_t)y * COORD_ONE + COORD_ONE / 2 - top.y;
	/* Each factor may need 32 bits, which leaves none for a sign. */
	uint64_t product = (uint64_t)llabs(width) * (uint64_t)down;
	int64_t whole = (int64_t)(product / (uint64_t)height),
			rest = (int64_t)(product % (uint64_t)height);
	struct edge edge = {
		.x = width < 0 ? top.x - whole : top.x + whole + (rest > 0),
		.excess = width < 0 || rest == 0 ? rest : height - rest,
		.height = height,
		.step = width * COORD_ONE / height,
		.excess_step = -(width * COORD_ONE % height),
	};
	if (edge.excess_step < 0) {
		edge.step++;
		edge.excess_step += height;
	}
	return edge;
}

/* Returns the first pixel at or right of the edge, and moves down a row. */
static inline int32_t edge_next(struct edge *edge)
{
	int32_t x = coord_to_pixel(edge->x);
	edge->excess += edge->excess_step;
	int64_t carry = -(int64_t)(edge->excess >= edge->height);
	edge->excess -= edge->height & carry;
	edge->x += edge->step + carry;
	return x;
}

static void sort_pair(struct corner *upper, struct corner *lower)
{
	if (upper->y > lower->y) {
		struct corner swapped = *upper;
		*upper = *lower;
		*lower = swapped;
	}
}

struct rect triangle_bounds(const struct triangle *triangle)
{
	struct corner a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
	return (struct rect){coord_to_pixel(MIN(a.x, MIN(b.x, c.x))),
		coord_to_pixel(MIN(a.y, MIN(b.y, c.y))), coord_to_pixel(MAX(a.x, MAX(b.x, c.x))),
		coord_to_pixel(MAX(a.y, MAX(b.y, c.y)))};
}

struct drawn raster_triangle(
	const struct canvas *canvas, const struct triangle *triangle, const struct paint *paint)
{
	struct triangle sorted = *triangle;
	struct corner *corners = sorted.corners;
	sort_pair(&corners[0], &corners[1]);
	sort_pair(&corners[1], &corners[2]);
	sort_pair(&corners[0], &corners[1]);

	struct patch patches[SPAN_WRITER_PATCHES];
	struct span_writer writer = span_writer_of(canvas, paint, patches);
	for (int half = 0; half < 2; half++) {
		int32_t y = MAX(coord_to_pixel(corners[half].y), canvas->clip.y0);
		int32_t end = MIN(coord_to_pixel(corners[half + 1].y), canvas->clip.y1);
		if (y >= end)
			continue;
		struct edge longest = edge_at(corners[0], corners[2], y);
		struct edge other = edge_at(corners[half], corners[half + 1], y);
		for (; y < end; y++) {
			int32_t a = edge_next(&longest), b = edge_next(&other);
			span_writer_fill(&writer, y, 1, MIN(a, b), MAX(a, b));
		}
	}
	return span_writer_flush(&writer);
}
