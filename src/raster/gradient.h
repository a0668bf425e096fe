/* Linear gradients. A pixel's colour depends on its drawing coordinates alone. */
#pragma once

#include <stdint.h>

#define GRADIENT_MAX_STOPS 16

struct gradient_stop {
	int32_t offset; /* 16.16, from 0 to 1 */
	uint32_t color; /* premultiplied */
	uint32_t rate; /* 2^31 over the distance from the stop before */
};

struct gradient {
	/* Pixel x, y lies at the offset (origin + x step_x + y step_y) >> shift. */
	int64_t origin, step_x, step_y;
	int shift;
	uint32_t count;
	struct gradient_stop stops[GRADIENT_MAX_STOPS];
};

/* From one 24.8 point to another. If they are the same, all of it has the last stop's colour. */
void gradient_init(struct gradient *gradient, int32_t x0, int32_t y0, int32_t x1, int32_t y1);

/* Offsets never fall. A gradient needs one stop or more. */
void gradient_add_stop(struct gradient *gradient, int32_t offset, uint32_t color);

/* The colours of `count` pixels, from x, y rightwards. */
void gradient_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors);
