/* What is done to the ARGB8888 pixels of an offscreen buffer, once its content is painted. */
#pragma once

#include "render/shape/raster.h"

/* Clears what lies outside the corners of a box. The 24.8 radius is at most half of a side. */
void finish_corners(const struct canvas *canvas, struct rect box, int32_t radius);

/* Copies the alpha of an area to an A8 image of the same size. Returns where that has changed. */
struct rect finish_take_alpha(
	const struct image *alpha, const struct image *image, struct rect area);

/* Puts a colour under an area, through an A8 image of the same size that is moved right and down.
 */
void finish_shadow(const struct image *image, struct rect area, const struct image *mask,
	int32_t shift, uint32_t color);
