/* Blends rectangles of any format. They are not empty, and lie inside their images. */
#pragma once

#include "pixel/image.h"

/* `color` is premultiplied, and `blend` an enum blitd_blend. */
void blend_color(const struct image *to, struct rect area, uint32_t color, uint8_t blend);

/*
 * Fills `area` from the pixels of `from` that start at x, y. If the two images have the same data,
 * the result is as if the source had been read before anything was written.
 */
void blend_image(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t blend, uint8_t opacity);
