/* Points and directions, in integers. */
#pragma once

#include "render/shape/raster.h"
#include "util/fixed.h"
#include "util/trig.h"

#define DEGREES(whole) ((int64_t)(whole) * NUMBER_ONE)

/* 24.8, and wide enough for a stroke that reaches past the range of coordinates. */
struct position {
	int64_t x, y;
};

/* Of length TRIG_ONE. */
struct heading {
	int64_t x, y;
};

static inline struct position position_at(const int32_t *points, size_t index)
{
	return (struct position){points[2 * index], points[2 * index + 1]};
}

/* Halves round away from zero, so that opposite steps are exact opposites. */
static inline int64_t trig_scale(int64_t length, int64_t ratio)
{
	int64_t product = length * ratio;
	return (product + (product < 0 ? -TRIG_ONE : TRIG_ONE) / 2) / TRIG_ONE;
}

static inline struct position position_step(
	struct position from, struct heading heading, int64_t length)
{
	return (struct position){
		from.x + trig_scale(length, heading.x), from.y + trig_scale(length, heading.y)};
}

/* Clockwise from twelve o'clock. */
static inline struct heading heading_at(int64_t degrees)
{
	return (struct heading){trig_sin(degrees), -trig_cos(degrees)};
}

/* A quarter turn clockwise. */
static inline struct heading heading_right(struct heading heading)
{
	return (struct heading){-heading.y, heading.x};
}

static inline struct heading heading_back(struct heading heading)
{
	return (struct heading){-heading.x, -heading.y};
}

/* Every pixel that a box of coordinates reaches into. */
static inline struct rect pixels_under(int64_t x0, int64_t y0, int64_t x1, int64_t y1)
{
	return (struct rect){rect_saturate(x0 >> 8), rect_saturate(y0 >> 8),
		rect_saturate((x1 + COORD_ONE - 1) >> 8), rect_saturate((y1 + COORD_ONE - 1) >> 8)};
}

/* The same for the box around at least one point, grown by `reach`. */
static inline struct rect pixels_around(const int32_t *points, size_t count, int64_t reach)
{
	struct position low = position_at(points, 0), high = low;
	for (size_t i = 1; i < count; i++) {
		struct position at = position_at(points, i);
		low = (struct position){MIN(low.x, at.x), MIN(low.y, at.y)};
		high = (struct position){MAX(high.x, at.x), MAX(high.y, at.y)};
	}
	return pixels_under(low.x - reach, low.y - reach, high.x + reach, high.y + reach);
}

static inline bool paint_is_smooth(const struct paint *paint)
{
	return paint->style & BLITD_STYLE_SMOOTH;
}
