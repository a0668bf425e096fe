#include "render/shape/gradient.h"

#include <stdlib.h>

#include "render/pixel/kernels.h"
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
	gradient->shaded = gradient->dithered = false;
	gradient->radius = 0;
}

void gradient_init_radial(struct gradient *gradient, int32_t x, int32_t y, int64_t radius)
{
	gradient_init(gradient, x, y, x, y);
	gradient->dithered = true;
	gradient->centre = (struct corner){x, y};
	gradient->radius = CLAMP(radius, 0, INT32_MAX);
}

void gradient_add_stop(struct gradient *gradient, int32_t offset, uint32_t color)
{
	int32_t distance = gradient->count ? offset - gradient->stops[gradient->count - 1].offset : 0;
	gradient->stops[gradient->count++] =
		(struct gradient_stop){offset, color, distance ? (1U << 31) / (uint32_t)distance : 0};
}

/* Colours up to `count` pixels, while they lie between the same two stops, and counts them. */
static int32_t color_stretch(
	const struct gradient *gradient, int64_t position, int32_t count, uint32_t *colors)
{
	const int64_t step = gradient->step_x;
	const int shift = gradient->shift;
	const struct gradient_stop *next = gradient_stop_after(gradient, position >> shift);
	bool before_all = next == gradient->stops,
		 after_all = next == gradient->stops + gradient->count;
	const struct gradient_stop *from = before_all ? next : next - 1, *to = after_all ? from : next;
	const int64_t start = before_all ? INT64_MIN : from->offset,
				  end = after_all ? INT64_MAX : to->offset;
	const uint32_t rate = from == to ? 0 : to->rate;

	int32_t done = 0;
	for (int64_t offset = position >> shift; offset >= start && offset < end;) {
		colors[done] = ((uint32_t)offset - (uint32_t)start) * rate >> 15;
		if (++done == count)
			break;
		position += step;
		offset = position >> shift;
	}
	kernels.ramp(colors, from->color, to->color, done);
	return done;
}

void linear_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	int64_t position = gradient->origin + x * gradient->step_x + y * gradient->step_y;
	int32_t different = gradient->step_x ? count : 1;
	for (int32_t i = 0; i < different;)
		i += color_stretch(gradient, position + i * gradient->step_x, different - i, colors + i);
	if (different < count)
		kernels.fill((uint8_t *)colors, 0, count, 1, colors[0]);
}
