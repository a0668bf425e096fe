/* Where an object lies, as layout finds it. */
#pragma once

#include "protocol/messages.h"
#include "util/fixed.h"
#include "util/rect.h"

/* No box starts further out or is larger, so the deepest tree still fits in RECT_FAR. */
#define OBJECT_REACH (RECT_FAR / BLITD_MAX_DEPTH)

struct size {
	int32_t width, height;
};

/* In 24.8. */
struct offset {
	int32_t x, y;
};

/* In 24.8; negative while it is unknown. */
struct measure {
	int64_t width, height;
	bool foreseen; /* it is wanted for a cost, and need not be that of what can be shown now */
};

/* Pixels for each unit of a length, in 16.16. */
struct scale {
	int32_t x, y;
};

#define SCALE_ONE ((struct scale){NUMBER_ONE, NUMBER_ONE})

static inline bool scale_equal(struct scale a, struct scale b)
{
	return a.x == b.x && a.y == b.y;
}

/* What children are placed in, in their parent's own coordinates. */
struct parent_box {
	struct rect area;
	struct scale scale;
	struct offset slack; /* from the area's top left to where that was before rounding */
};

static inline bool parent_box_equal(const struct parent_box *a, const struct parent_box *b)
{
	return rect_equal(a->area, b->area) && scale_equal(a->scale, b->scale) &&
		a->slack.x == b->slack.x && a->slack.y == b->slack.y;
}

/* Where its anchor goes, and how large it is there. */
struct position {
	int64_t x, y; /* 24.8 */
	struct scale scale;
	int32_t z;
	bool visible;
	bool foreseen; /* as in struct measure */
};

/* An object's own coordinates put the top left of its box at `scroll`, which is mostly 0, 0. */
struct geometry {
	int32_t x, y; /* of its own origin, in the parent's coordinates */
	struct rect clip; /* of itself and its children, in its own */
	struct size size;
	int32_t scroll_x, scroll_y;
	struct scale scale;
	int32_t z;
	bool visible; /* by its own properties and its place, whatever its ancestors are */
	struct parent_box inner;
};

/*
 * What the costs of children are estimated from. It covers the whole course of every animation
 * above them, and so depends on neither time nor position.
 */
struct cost_basis {
	struct parent_box least, most;
	bool shown;
	bool restless; /* an animation may have them laid out again in every frame */
	uint8_t mixes; /* ancestors that may be translucent */
	uint8_t list_levels; /* that are left, below a scroll plane with a layout */
	const struct object *press, *backing; /* of a parent in such a list; only to compare */
};

/* Where content goes, centred, in a box. It may reach outside. */
struct rect fit_content(struct size content, struct size box, enum blitd_fit fit);

/* The first pixel whose centre is at or after so many whole units. */
static inline int32_t scale_edge(int64_t units, int32_t scale)
{
	return rect_saturate((units * scale + NUMBER_ONE / 2 - 1) >> 16);
}

static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
	return value / divisor - (value % divisor < 0);
}

/* The unit under the centre of a pixel. The scale is above 0. */
static inline int64_t scale_unit(int32_t pixel, int32_t scale)
{
	return floor_divide((int64_t)pixel * NUMBER_ONE + NUMBER_ONE / 2, scale);
}

/* A length of the object's own, such as a radius, in pixels. For both axes, the lesser scale
 * counts. */
static inline int64_t scale_evenly(int64_t length, struct scale scale)
{
	return number_scale(length, MIN(scale.x, scale.y));
}
