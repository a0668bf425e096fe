#include "raster/gradient.h"

#include <stdlib.h>

#include "util/fixed.h"

void gradient_init(struct gradient *gradient, int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
	int64_t dx = (int64_t)x1 - x0, dy = (int64_t)y1 - y0;
	if (dx == 0 && dy == 0) {
		*gradient = (struct gradient){.origin = NUMBER_ONE};
		return;
	}

	/* The slope is d / |d|². Scaling d to 24 bits keeps it as fine, and as small, at any length. */
	int bits = 64 - __builtin_clzll((uint64_t)(llabs(dx) | llabs(dy)));
	dx = dx * (1 << 24) >> bits;
	dy = dy * (1 << 24) >> bits;
	int64_t square = (dx * dx + dy * dy) >> 9;
	int64_t slope_x = dx * (INT64_C(1) << 38) / square, slope_y = dy * (INT64_C(1) << 38) / square;

	gradient->shift = 7 + bits;
	gradient->origin = (COORD_ONE / 2 - (int64_t)x0) * slope_x +
		(COORD_ONE / 2 - (int64_t)y0) * slope_y + (INT64_C(1) << (gradient->shift - 1));
	gradient->step_x = slope_x * COORD_ONE;
	gradient->step_y = slope_y * COORD_ONE;
	gradient->count = 0;
	gradient->shaded = false;
}

void gradient_add_stop(struct gradient *gradient, int32_t offset, uint32_t color)
{
	int32_t distance = gradient->count ? offset - gradient->stops[gradient->count - 1].offset : 0;
	gradient->stops[gradient->count++] =
		(struct gradient_stop){offset, color, distance ? (1U << 31) / (uint32_t)distance : 0};
}

/* Two channels, 32 bits apart, mixed by a 16.16 weight. */
static inline uint32_t mix_pair(uint32_t from, uint32_t to, uint32_t weight)
{
	uint64_t a = (from & 0xff) | (uint64_t)(from & 0xff0000) << 16;
	uint64_t b = (to & 0xff) | (uint64_t)(to & 0xff0000) << 16;
	uint64_t sum = a * (NUMBER_ONE - weight) + b * weight + 0x800000008000;
	return (uint32_t)((sum >> 16 & 0xff) | (sum >> 32 & 0xff0000));
}

/* The colour between `stop` and the next. */
static inline uint32_t mix(const struct gradient_stop *stop, int32_t offset)
{
	uint32_t weight = (uint32_t)(offset - stop->offset) * stop[1].rate >> 15;
	return mix_pair(stop->color, stop[1].color, weight) |
		mix_pair(stop->color >> 8, stop[1].color >> 8, weight) << 8;
}

void linear_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	const struct gradient_stop *first = gradient->stops, *last = first + gradient->count - 1;
	const struct gradient_stop *stop = first;
	int64_t position = gradient->origin + x * gradient->step_x + y * gradient->step_y;
	int32_t different = gradient->step_x ? count : 1;

	for (int32_t i = 0; i < different; i++, position += gradient->step_x) {
		int64_t offset = position >> gradient->shift;
		if (offset >= last->offset) {
			colors[i] = last->color;
		} else if (offset < first->offset) {
			colors[i] = first->color;
		} else {
			while (offset < stop->offset)
				stop--;
			while (offset >= stop[1].offset)
				stop++;
			colors[i] = mix(stop, (int32_t)offset);
		}
	}
	for (int32_t i = different; i < count; i++)
		colors[i] = colors[0];
}
