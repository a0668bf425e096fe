#pragma once

#include "render/pixel/image.h"

/* The working memory that it takes for each pixel. */
#define DILATE_BYTES 4

/*
 * Writes the A8 mask `from`, grown by a 24.8 radius of at most TEXT_MAX_OUTLINE pixels, to another
 * of the same size. Returns false when out of memory.
 */
bool dilate(const struct image *to, const struct image *from, int32_t radius);
