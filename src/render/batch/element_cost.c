/* Roughly what an element costs to draw, in pixels blended once. Thin shapes cost their length. */
#include <stdlib.h>

#include "render/batch/elements.h"
#include "render/path/curves.h"
#include "render/shape/gradient.h"
#include "util/fixed.h"

/* For each pixel along an edge, beside its area. */
#define EDGE_COST 16
#define POINT_COST 64
#define SHADED 4

struct measures {
	int64_t area, edge; /* in pixels, before any scale */
	int64_t points;
};

static int64_t pixels(int64_t coord)
{
	return MIN(llabs(coord) / COORD_ONE + 1, 2 * BLITD_MAX_SIDE);
}

static struct measures stroked(int64_t length, int32_t stroke, int64_t filled)
{
	return (struct measures){MIN(length * pixels(stroke), filled), length};
}

static struct measures closed(struct rect bounds, int32_t stroke)
{
	int64_t around = 2 * ((int64_t)rect_width(bounds) + rect_height(bounds));
	return stroke ? stroked(around, stroke, rect_area(bounds))
				  : (struct measures){rect_area(bounds), around};
}

static struct measures path(const struct primitive_polygon *polygon, struct rect bounds, bool fills)
{
	size_t count = (wire_primitive_size(polygon->header) - sizeof(*polygon)) / 8;
	int64_t length = 0;
	for (size_t i = 0; i < count; i++) {
		const int32_t *from = polygon->points + 2 * i,
					  *to = polygon->points + 2 * ((i + 1) % count);
		length += pixels((int64_t)to[0] - from[0]) + pixels((int64_t)to[1] - from[1]);
	}
	int64_t area = fills ? rect_area(bounds) : length * pixels(polygon->stroke);
	return (struct measures){area, length, (int64_t)count};
}

/* No curve is longer than the lines through its control points. */
static struct measures curved(const struct primitive_path *wire, struct rect bounds)
{
	struct curves curves = curves_of(wire);
	int64_t length = 0;
	for (size_t i = 1; i < curves.count; i++) {
		const struct step *from = &curves.steps[i - 1], *to = from + 1;
		if (to->role != BLITD_STEP_MOVE)
			length += pixels((int64_t)to->x - from->x) + pixels((int64_t)to->y - from->y);
	}
	int64_t area = curves.stroke ? length * pixels(curves.stroke) : rect_area(bounds);
	return (struct measures){area, length, (int64_t)curves_point_count(&curves)};
}

static struct measures measure(const uint32_t *single, struct rect bounds)
{
	const void *primitive = single;
	switch (wire_primitive_opcode(*single)) {
	case WIRE_PRIMITIVE_LINE:
		return stroked((int64_t)rect_width(bounds) + rect_height(bounds),
			((const struct primitive_line *)primitive)->stroke, rect_area(bounds));
	case WIRE_PRIMITIVE_RECT:
		return (struct measures){
			closed(bounds, ((const struct primitive_rect *)primitive)->stroke).area};
	case WIRE_PRIMITIVE_ROUND_RECT:
		return closed(bounds, ((const struct primitive_round_rect *)primitive)->stroke);
	case WIRE_PRIMITIVE_ELLIPSE:
		return closed(bounds, ((const struct primitive_ellipse *)primitive)->stroke);
	case WIRE_PRIMITIVE_ARC:
		return closed(bounds, MAX(((const struct primitive_arc *)primitive)->stroke, 1));
	case WIRE_PRIMITIVE_PIE:
		return closed(bounds, 0);
	case WIRE_PRIMITIVE_POLYGON:
		return path(primitive, bounds, !((const struct primitive_polygon *)primitive)->stroke);
	case WIRE_PRIMITIVE_POLYLINE:
		return path(primitive, bounds, false);
	case WIRE_PRIMITIVE_PATH:
		return curved(primitive, bounds);
	default:
		return (struct measures){rect_area(bounds)};
	}
}

static int64_t weight_of(const struct element *element, const uint32_t *single)
{
	const struct primitive_blit *blit = (const void *)single;
	if (wire_primitive_opcode(*(const uint32_t *)element->primitive) == WIRE_PRIMITIVE_RADIAL)
		return DITHERED_COST;
	bool sampled = wire_primitive_opcode(*single) == WIRE_PRIMITIVE_BLIT &&
		(blit->angle || blit->scale_x != NUMBER_ONE || blit->scale_y != NUMBER_ONE);
	bool shaded = wire_primitive_opcode(*single) == WIRE_PRIMITIVE_TRIANGLE ||
		wire_primitive_opcode(*(const uint32_t *)element->primitive) == WIRE_PRIMITIVE_GRADIENT;
	return sampled || shaded ? SHADED : 1;
}

int64_t single_cost(
	const struct element *element, const uint32_t *single, int64_t scale, int64_t screen)
{
	struct rect bounds = element_bounds(element);
	if (rect_empty(bounds))
		return POINT_COST;
	bounds = (struct rect){0, 0, MIN(rect_width(bounds), 2 * BLITD_MAX_SIDE),
		MIN(rect_height(bounds), 2 * BLITD_MAX_SIDE)};
	struct measures measures = measure(single, bounds);
	/* In sixteenths, which leaves room to multiply. */
	int64_t times = MIN((scale + 4095) >> 12, INT64_C(16) * BLITD_MAX_SIDE);
	int64_t widened = MIN(MIN(measures.area, INT64_C(1) << 36) * times, INT64_C(1) << 44);
	int64_t area = MIN(widened * times >> 8, screen * MAX(measures.points, 1));
	return area * weight_of(element, single) + (measures.edge * times >> 4) * EDGE_COST +
		(measures.points + 1) * POINT_COST;
}
