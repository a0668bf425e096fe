/* A stroke is the union of convex pieces: one for each segment, join and cap. */
#pragma once

#include "render/path/path_mask.h"

struct nib {
	struct mask *mask;
	int64_t half; /* of the width */
	uint8_t cap, join;
};

static inline struct nib nib_of(struct mask *mask, int64_t width, const struct paint *paint)
{
	return (struct nib){mask, (width + 1) / 2, paint->cap, paint->join};
}

/* How far from its path a stroke can reach. */
int64_t stroke_reach(int64_t width, const struct paint *paint, bool caps, bool joins);

void stroke_segment(
	const struct nib *nib, struct position from, struct position to, struct heading along);
void stroke_join(const struct nib *nib, struct position at, struct heading in, struct heading out);
/* Between two chords of a curve. It is round, but keeps to the outside, clear of any butt end. */
void stroke_bend(const struct nib *nib, struct position at, struct heading in, struct heading out);
void stroke_cap(const struct nib *nib, struct position at, struct heading outwards);

/* Bresenham's pixels, into a hard mask. */
void stroke_thin(struct mask *mask, struct position from, struct position to);
