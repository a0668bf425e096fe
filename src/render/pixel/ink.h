/*
 * The ink of some text, as one image. If all of it takes the painter's colour, that is an A8 mask.
 * Emoji and markup bring colours of their own, and then it is ARGB8888: each row has those colours,
 * and after them the row of the mask, which is painted over them.
 */
#pragma once

#include "render/pixel/image.h"

static inline bool ink_has_colors(const struct image *ink)
{
	return ink->format == FORMAT(ARGB8888);
}

/* Without data. */
static inline struct image ink_shape(int32_t width, int32_t height, bool has_colors)
{
	return (struct image){
		.pitch = image_pitch(FORMAT(A8), width) + (has_colors ? 4 * (size_t)width : 0),
		.width = width,
		.height = height,
		.format = has_colors ? FORMAT(ARGB8888) : FORMAT(A8),
	};
}

static inline struct image ink_mask(const struct image *ink)
{
	struct image mask = *ink;
	if (ink_has_colors(ink)) {
		mask.data += 4 * (size_t)ink->width;
		mask.format = FORMAT(A8);
	}
	return mask;
}
