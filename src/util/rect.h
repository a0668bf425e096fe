/* Rectangles of whole pixels. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/macros.h"

/* x1 and y1 are just outside. Any rectangle without x0 < x1 and y0 < y1 is empty. */
struct rect {
	int32_t x0, y0, x1, y1;
};

/* Past any coordinate, yet small enough that a few can be added without overflow. */
#define RECT_FAR (1 << 28)
#define RECT_EVERYWHERE ((struct rect){-RECT_FAR, -RECT_FAR, RECT_FAR, RECT_FAR})

static inline int32_t rect_saturate(int64_t edge)
{
	return (int32_t)CLAMP(edge, -RECT_FAR, RECT_FAR);
}

/* Safe for any 32-bit arguments. */
static inline struct rect rect_at(int64_t x, int64_t y, int64_t width, int64_t height)
{
	return (struct rect){
		rect_saturate(x), rect_saturate(y), rect_saturate(x + width), rect_saturate(y + height)};
}

static inline int32_t rect_width(struct rect r)
{
	return r.x1 - r.x0;
}

static inline int32_t rect_height(struct rect r)
{
	return r.y1 - r.y0;
}

static inline bool rect_empty(struct rect r)
{
	return r.x0 >= r.x1 || r.y0 >= r.y1;
}

static inline int64_t rect_area(struct rect r)
{
	return rect_empty(r) ? 0 : (int64_t)rect_width(r) * rect_height(r);
}

static inline bool rect_equal(struct rect a, struct rect b)
{
	return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

static inline struct rect rect_move(struct rect r, int32_t dx, int32_t dy)
{
	return (struct rect){r.x0 + dx, r.y0 + dy, r.x1 + dx, r.y1 + dy};
}

/* By a margin on each side. An empty one stays empty. */
static inline struct rect rect_grow(struct rect r, int32_t margin)
{
	return rect_empty(r)
		? r
		: (struct rect){r.x0 - margin, r.y0 - margin, r.x1 + margin, r.y1 + margin};
}

static inline struct rect rect_intersect(struct rect a, struct rect b)
{
	return (struct rect){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

/* The smallest rectangle around both. */
static inline struct rect rect_union(struct rect a, struct rect b)
{
	if (rect_empty(a))
		return b;
	if (rect_empty(b))
		return a;
	return (struct rect){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}

/* Neither may be empty. */
static inline bool rect_overlaps(struct rect a, struct rect b)
{
	return (a.x0 < b.x1) & (b.x0 < a.x1) & (a.y0 < b.y1) & (b.y0 < a.y1);
}

/* `inner` may not be empty. */
static inline bool rect_contains(struct rect outer, struct rect inner)
{
	return (outer.x0 <= inner.x0) & (outer.y0 <= inner.y0) & (outer.x1 >= inner.x1) &
		(outer.y1 >= inner.y1);
}
