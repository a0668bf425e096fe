#pragma once

#include "pixel/image.h"

/*
 * Writes the A8 mask `from`, grown by a 24.8 radius of at most TEXT_MAX_OUTLINE pixels, to another
 * of the same size. Returns false when out of memory.
 */
bool dilate(const struct image *to, const struct image *from, int32_t radius);
