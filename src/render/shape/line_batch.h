/*
 * A long line touches another page of memory in every row. So opaque lines are gathered, and then
 * drawn together a band of rows at a time, in their order within each band.
 */
#pragma once

#include "render/pixel/image.h"

#define LINE_BATCH_SIZE 1024

/* What is left of a line of 32-bit pixels. It never runs upwards. */
struct partial_line {
	ptrdiff_t at, major, minor; /* in bytes: its next pixel, every step, and a step aside */
	int32_t count, error, gain, limit;
	uint32_t pixel;
};

/* Only `count` needs to be 0 at the start. */
struct line_batch {
	size_t count;
	struct partial_line partials[LINE_BATCH_SIZE];
};

/* Draws and forgets what it holds. Needed before anything else reads or writes the image. */
void line_batch_flush(struct line_batch *lines, const struct image *image);
