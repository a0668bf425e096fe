/*
 * All the kernels of a vector level: those of vector_blends.h, and the conversions. For these a
 * level's file also defines:
 *
 *   load_rgb565               widens one vector of pixels
 *   store_rgb565              narrows two
 */
#pragma once

#include "pixel/vector_blends.h"

/* A conversion never reads its target, so the end of a row can simply be done twice. */
static void from_rgb565(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	ptrdiff_t last = width - LANES;
	for (ptrdiff_t y = 0; y < height; y++) {
		uint8_t *out = to + y * to_pitch;
		const uint16_t *in = (const uint16_t *)(from + y * from_pitch);
		if (last < 0) {
			for (int32_t x = 0; x < width; x++)
				((uint32_t *)out)[x] = color_from_rgb565(in[x]);
			continue;
		}
		for (ptrdiff_t x = 0; x < last; x += LANES)
			store(out + x * 4, load_rgb565(in + x));
		store(out + last * 4, load_rgb565(in + last));
	}
}

static void to_rgb565(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	ptrdiff_t last = width - 2 * LANES;
	for (ptrdiff_t y = 0; y < height; y++) {
		uint16_t *out = (uint16_t *)(to + y * to_pitch);
		const uint8_t *in = from + y * from_pitch;
		if (last < 0) {
			for (int32_t x = 0; x < width; x++)
				out[x] = color_to_rgb565(((const uint32_t *)in)[x]);
			continue;
		}
		for (ptrdiff_t x = 0; x < last; x += 2 * LANES)
			store_rgb565(out + x, load(in + x * 4), load(in + (x + LANES) * 4));
		store_rgb565(out + last, load(in + last * 4), load(in + (last + LANES) * 4));
	}
}

static void use_vector_kernels(struct kernels *table)
{
	use_vector_blends(table);
	table->from_rgb565 = from_rgb565;
	table->to_rgb565 = to_rgb565;
	table->present = from_xrgb;
}
