/* A blur that is near to a Gaussian one: three box filters along each axis. */
#pragma once

#include "render/pixel/image.h"

#define BLUR_MOST 512 /* pixels */

struct blur {
	int32_t radii[3];
};

/* As CSS has it, the standard deviation is half of the 24.8 `spread`. */
struct blur blur_of(int32_t spread);

/* How far from a pixel it has any effect. */
static inline int32_t blur_reach(struct blur blur)
{
	return blur.radii[0] + blur.radii[1] + blur.radii[2];
}

/*
 * Makes an area of `to` from `from`. Both are A8 and of one size, with zeros all around. No pixel
 * depends on the area. Returns false when out of memory.
 */
bool blur_area(
	struct blur blur, const struct image *to, struct rect area, const struct image *from);
