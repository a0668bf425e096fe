/*
 * Blends rectangles of any format. They are not empty, and lie inside their images.
 *
 * An indexed target takes the nearest entry of its palette. A pixel keeps its index where coverage
 * is 0, and where the source is 0 in all channels under any blend but `copy`.
 */
#pragma once

#include "render/pixel/image.h"

/* `color` is premultiplied, and `blend` an enum blitd_blend. */
void blend_color(const struct image *to, struct rect area, uint32_t color, uint8_t blend);

/*
 * Fills `area` from the pixels of `from` that start at x, y. If the two images have the same data,
 * the result is as if the source had been read before anything was written. A `copy` at full
 * opacity between indexed images of one format or one palette keeps each index that fits.
 */
void blend_image(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t blend, uint8_t opacity);

/* Stores a pixel of the image's own format, such as an index. */
void blend_store(const struct image *to, struct rect area, uint32_t pixel);

/*
 * These blend one row of premultiplied colours, from x, y rightwards. `coverage`, unless NULL, has
 * a byte for each pixel that scales the source; under `copy` it mixes the source with what was
 * there.
 */
void blend_color_row(const struct image *to, int32_t x, int32_t y, int32_t width, uint32_t color,
	const uint8_t *coverage, uint8_t blend);
void blend_row(const struct image *to, int32_t x, int32_t y, int32_t width, const uint32_t *colors,
	const uint8_t *coverage, uint8_t blend);
