/* Hard-edged shapes: the pixels whose centres they hold. Only visible rows take time. */
#pragma once

#include "render/shape/raster.h"
#include "util/fixed.h"

/* What a shape painted. */
struct drawn {
	struct rect bounds;
	int64_t pixels;
};

/* A rectangle whose corners are quarters of an ellipse, in 24.8. */
struct rounded {
	int64_t x0, y0, x1, y1;
	int32_t radius_x, radius_y; /* both 0, or both positive and at most half the side */
};

/* With no size, each of these is an empty shape. The radius is cut to half the shorter side. */
struct rounded rounded_rect(int64_t x, int64_t y, int64_t width, int64_t height, int32_t radius);
struct rounded rounded_ellipse(int32_t x, int32_t y, int32_t radius_x, int32_t radius_y);

/* The width of a hard outline. It is negative, and draws nothing, if `stroke` is. */
static inline int32_t stroke_pixels(int32_t stroke)
{
	return stroke > 0 ? MAX(coord_to_pixel(stroke), 1) : stroke;
}

struct rect rounded_bounds(const struct rounded *shape);

/* Fills it if `stroke` is 0; else paints an outline that many pixels thick, inside it. */
struct drawn raster_rounded(const struct canvas *canvas, const struct rounded *shape,
	int32_t stroke, const struct paint *paint);

struct corner {
	int32_t x, y;
};

/* In 24.8, either way round. */
struct triangle {
	union {
		struct corner corners[3];
		int32_t values[6];
	};
};

struct rect triangle_bounds(const struct triangle *triangle);

struct drawn raster_triangle(
	const struct canvas *canvas, const struct triangle *triangle, const struct paint *paint);
