/*
 * A long line touches another page of memory in every row. So opaque lines are gathered, and then
 * drawn together a band of rows at a time, in their order within each band.
 */
#pragma once

#include "render/pixel/image.h"

#define SHEAF_LINES 1024

/* What is left of a line of 32-bit pixels. It never runs upwards. */
struct strand {
	ptrdiff_t at, major, minor; /* in bytes: its next pixel, every step, and a step aside */
	int32_t count, error, gain, limit;
	uint32_t pixel;
};

/* Only `count` needs to be 0 at the start. */
struct sheaf {
	size_t count;
	struct strand strands[SHEAF_LINES];
};

/* Draws and forgets what it holds. Needed before anything else reads or writes the image. */
void sheaf_flush(struct sheaf *sheaf, const struct image *image);
