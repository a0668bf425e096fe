/*
 * Linear gradients and shaded triangles. A pixel's colour depends on its drawing coordinates alone.
 */
#pragma once

#include "render/shape/shapes.h"

struct gradient_stop {
	int32_t offset; /* 16.16, from 0 to 1 */
	uint32_t color; /* premultiplied */
	uint32_t rate; /* 2^31 over the distance from the stop before */
};

/* A channel is origin + x step_x + y step_y. Far outside its triangle that wraps, harmlessly. */
struct plane {
	uint64_t origin, step_x, step_y;
};

struct gradient {
	bool shaded; /* it has just `planes`; if not, all but them */
	struct plane planes[4];

	/* Pixel x, y lies at the offset (origin + x step_x + y step_y) >> shift. */
	int64_t origin, step_x, step_y;
	int shift;
	uint32_t count;
	struct gradient_stop stops[BLITD_MAX_STOPS];
};

/* From one 24.8 point to another. If they are the same, all of it has the last stop's colour. */
void gradient_init(struct gradient *gradient, int32_t x0, int32_t y0, int32_t x1, int32_t y1);

/* Offsets never fall. A gradient needs one stop or more. */
void gradient_add_stop(struct gradient *gradient, int32_t offset, uint32_t color);

/* Shades between the premultiplied colours of a triangle's corners. */
void gradient_init_shaded(
	struct gradient *gradient, const struct triangle *triangle, const uint32_t colors[static 3]);

/* The colours of `count` pixels, from x, y rightwards. */
void linear_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors);
void shaded_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors);

static inline void gradient_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	(gradient->shaded ? shaded_row : linear_row)(gradient, x, y, count, colors);
}
