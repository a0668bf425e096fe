/* Where every shape ends up: runs of pixels in one row. This alone knows what a paint means. */
#pragma once

#include "raster/raster.h"

/* Each paints x0 up to x1 in row y, in drawing coordinates, leaving out what the clip does. */

void span_fill(
	const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0, int32_t x1);

/* `coverage` has a byte for each pixel from x0. An index is stored where it is 128 or more. */
void span_cover(const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0,
	int32_t x1, const uint8_t *coverage);
