/* What happens to XRGB8888 pixels between the picture and the panel. Top bytes do not matter. */
#pragma once

#include "render/pixel/image.h"

/*
 * Writes `from`, rotated clockwise by 1 to 3 quarters, into another image of just the right size.
 */
void image_rotate(const struct image *to, const struct image *from, int quarters);

/* Averages each channel with that of the next pixel, rounding down. Reads `width` + 1 pixels. */
void row_smooth(uint32_t *restrict to, const uint32_t *restrict from, int32_t width);

/* Each pixel is the one that `columns` names. */
void row_pick(
	uint32_t *restrict to, const uint32_t *restrict from, const int32_t *columns, int32_t width);

/*
 * Part of row `y` of the image as Scale2x doubles it: two pixels for each of its own from `x0` up
 * to `x1`. Beyond an edge, the edge repeats.
 */
void row_scale2x(uint32_t *to, const struct image *from, int32_t x0, int32_t x1, int32_t y);
