#include "render/path/stroke.h"

#include <stdlib.h>

/* In widths, as in SVG. */
#define MITER_LIMIT 4

int64_t stroke_reach(int64_t width, const struct paint *paint, bool caps, bool joins)
{
	/* With a little for rounding. */
	int64_t half = width / 2 + 2;

	if (joins && paint->join == BLITD_JOIN_MITER)
		return half * MITER_LIMIT;
	return caps && paint->cap == BLITD_CAP_SQUARE ? half * 3 / 2 : half;
}

void stroke_segment(
	const struct nib *nib, struct position from, struct position to, struct heading along)
{
	struct heading side = heading_right(along);
	const struct position corners[] = {position_step(from, side, nib->half),
		position_step(to, side, nib->half), position_step(to, side, -nib->half),
		position_step(from, side, -nib->half)};

	mask_convex(nib->mask, corners, LENGTH(corners), NULL);
}

static void stroke_dot(const struct nib *nib, struct position at)
{
	mask_ring(nib->mask, &(struct ring){at, 0, nib->half});
}

/* 1 + cos(turn), which is 2 / (the miter's length in widths)². */
static int64_t flatness_of(struct heading in, struct heading out)
{
	return TRIG_ONE + (in.x * out.x + in.y * out.y) / TRIG_ONE;
}

/* Fills the outside of a turn with a bevel or a miter, or only what lies in `ring`. */
static void fill_turn(const struct nib *nib, struct position at, struct heading in,
	struct heading out, bool miter, const struct ring *ring)
{
	int64_t outside = in.x * out.y > in.y * out.x ? -nib->half : nib->half;
	struct heading first = heading_right(in), second = heading_right(out);
	struct position corners[4] = {
		position_step(at, first, outside), at, position_step(at, second, outside)};
	size_t count = 3;

	if (miter) {
		int64_t flatness = flatness_of(in, out);
		corners[count++] = (struct position){at.x + outside * (first.x + second.x) / flatness,
			at.y + outside * (first.y + second.y) / flatness};
	}
	mask_convex(nib->mask, corners, count, ring);
}

void stroke_join(const struct nib *nib, struct position at, struct heading in, struct heading out)
{
	bool miter = nib->join == BLITD_JOIN_MITER &&
		flatness_of(in, out) >= TRIG_ONE / (MITER_LIMIT * MITER_LIMIT / 2);
	if (nib->join == BLITD_JOIN_ROUND)
		stroke_dot(nib, at);
	else
		fill_turn(nib, at, in, out, miter, NULL);
}

void stroke_bend(const struct nib *nib, struct position at, struct heading in, struct heading out)
{
	if (flatness_of(in, out) < TRIG_ONE)
		stroke_dot(nib, at);
	else
		fill_turn(nib, at, in, out, true, &(struct ring){at, 0, nib->half});
}

void stroke_cap(const struct nib *nib, struct position at, struct heading outwards)
{
	if (nib->cap == BLITD_CAP_ROUND)
		stroke_dot(nib, at);
	else if (nib->cap == BLITD_CAP_SQUARE)
		stroke_segment(nib, at, position_step(at, outwards, nib->half), outwards);
}

static void set_pixels(struct mask *mask, int64_t y, int64_t x0, int64_t x1)
{
	mask_set(mask, (int32_t)(y - mask->area.y0), mask_column(mask, x0 * COORD_ONE),
		mask_column(mask, x1 * COORD_ONE));
}

void stroke_thin(struct mask *mask, struct position from, struct position to)
{
	struct position a = {coord_to_pixel(from.x), coord_to_pixel(from.y)};
	struct position b = {coord_to_pixel(to.x), coord_to_pixel(to.y)};
	int64_t width = llabs(b.x - a.x), height = llabs(b.y - a.y);
	bool steep = height >= width;
	struct position start = (steep ? a.y < b.y : a.x < b.x) ? a : b;
	int64_t last = MIN(MAX(a.y, b.y), mask->area.y1 - 1);

	for (int64_t y = MAX(MIN(a.y, b.y), mask->area.y0); y <= last; y++) {
		int64_t rows = llabs(y - start.y);
		if (steep) {
			int64_t offset = height ? (2 * rows * width + height) / (2 * height) : 0;
			int64_t x = start.x == MIN(a.x, b.x) ? start.x + offset : start.x - offset;
			set_pixels(mask, y, x, x + 1);
		} else {
			set_pixels(mask, y, start.x + line_step_reaching(rows, width, height),
				start.x + line_step_reaching(rows + 1, width, height));
		}
	}
}
