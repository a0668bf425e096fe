/*
 * All the kernels of a vector level: those of vector_blends.h, and the conversions. For these a
 * level's file also defines:
 *
 *   load_halves, load_triples     16 or 24 bits into the low end of each lane
 *   store_halves                  the reverse, for two vectors whose lanes fit 16 bits
 *   store_triples                 the reverse, dropping each top byte
 *   load_rgb565                   widens one vector of pixels
 *   store_rgb565                  narrows two
 *   distances                     color_distance() on each lane
 *   least                         the smaller of each pair of lanes
 */
#pragma once

#include "pixel/vector_blends.h"
#include "util/macros.h"

/* Conversions take two vectors at a time, which fill one when narrowed to 16 bits. */
#define STEP ((ptrdiff_t)2 * LANES)

struct conversion {
	vector (*read)(const uint8_t *from);
	void (*write)(uint8_t *to, vector first, vector second);
	size_t to_bytes, from_bytes;
	vector (*read_under)(const uint8_t *to); /* to blend over the target, instead of replacing it */
	bool swaps;
};

struct pair {
	vector first, second;
};

INLINE vector convert_one(
	const struct conversion *how, const uint8_t *to, const uint8_t *from, ptrdiff_t x)
{
	vector pixels = how->read(from + x * how->from_bytes);
	if (how->read_under)
		return mix_over(pixels, how->read_under(to + x * how->to_bytes), pixels);
	return how->swaps ? swapped(pixels) : pixels;
}

INLINE struct pair convert_step(
	const struct conversion *how, const uint8_t *to, const uint8_t *from, ptrdiff_t x)
{
	return (struct pair){convert_one(how, to, from, x), convert_one(how, to, from, x + LANES)};
}

/* As in mix_rect(), a row ends with a step that may overlap its neighbour. */
INLINE void convert_row(
	const struct conversion *how, uint8_t *to, const uint8_t *from, int32_t width)
{
	ptrdiff_t tail = width - STEP;
	struct pair last = convert_step(how, to, from, tail);
	for (ptrdiff_t x = 0; x < tail; x += STEP) {
		struct pair pair = convert_step(how, to, from, x);
		how->write(to + x * how->to_bytes, pair.first, pair.second);
	}
	how->write(to + tail * how->to_bytes, last.first, last.second);
}

/* Rows narrower than a step are left to plain C. */
#define CONVERSION_KERNEL(name, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height) \
	{ \
		const struct conversion how = {__VA_ARGS__}; \
		if (width < STEP) { \
			plain_kernels.name(to, to_pitch, from, from_pitch, width, height); \
			return; \
		} \
		for (ptrdiff_t y = 0; y < height; y++) \
			convert_row(&how, to + y * to_pitch, from + y * from_pitch, width); \
	}

INLINE void store_argb(uint8_t *to, vector first, vector second)
{
	store(to, first);
	store(to + sizeof(vector), second);
}

INLINE vector load_a8(const uint8_t *from)
{
	vector alpha = load_bytes(from);
	alpha |= alpha << 8;
	return alpha | alpha << 16;
}

INLINE vector load_rgb888(const uint8_t *from)
{
	return load_triples(from) | COLOR_ALPHA;
}

INLINE void store_rgb888(uint8_t *to, vector first, vector second)
{
	store_triples(to, first);
	store_triples(to + (size_t)LANES * 3, second);
}

INLINE vector load_xrgb1555(const uint8_t *from)
{
	vector pixels = load_halves(from);
	vector high = (pixels << 9 & 0xf80000) | (pixels << 6 & 0xf800) | (pixels << 3 & 0xf8);
	return COLOR_ALPHA | high | (high >> 5 & 0x70707);
}

INLINE vector narrow_xrgb1555(vector pixels)
{
	return 0x8000 | (pixels >> 9 & 0x7c00) | (pixels >> 6 & 0x3e0) | (pixels >> 3 & 0x1f);
}

INLINE void store_xrgb1555(uint8_t *to, vector first, vector second)
{
	store_halves(to, narrow_xrgb1555(first), narrow_xrgb1555(second));
}

CONVERSION_KERNEL(from_a8, load_a8, store_argb, 4, 1, .swaps = false)
CONVERSION_KERNEL(from_rgb888, load_rgb888, store_argb, 4, 3, .swaps = false)
CONVERSION_KERNEL(from_bgr888, load_rgb888, store_argb, 4, 3, .swaps = true)
CONVERSION_KERNEL(from_rgb565, load_rgb565, store_argb, 4, 2, .swaps = false)
CONVERSION_KERNEL(from_bgr565, load_rgb565, store_argb, 4, 2, .swaps = true)
CONVERSION_KERNEL(from_xrgb1555, load_xrgb1555, store_argb, 4, 2, .swaps = false)
CONVERSION_KERNEL(to_rgb888, load, store_rgb888, 3, 4, .swaps = false)
CONVERSION_KERNEL(to_bgr888, load, store_rgb888, 3, 4, .swaps = true)
CONVERSION_KERNEL(to_rgb565, load, store_rgb565, 2, 4, .swaps = false)
CONVERSION_KERNEL(to_bgr565, load, store_rgb565, 2, 4, .swaps = true)
CONVERSION_KERNEL(to_xrgb1555, load, store_xrgb1555, 2, 4, .swaps = false)
CONVERSION_KERNEL(over_rgb565, load, store_rgb565, 2, 4, .read_under = load_rgb565)

/* Single loads, since a gather instruction is microcoded on many processors and NEON has none. */
static void expand(uint8_t *to, const uint8_t *indices, const uint32_t *colors, int32_t width)
{
	ptrdiff_t x = 0;
	for (; x + LANES <= width; x += LANES) {
		vector pixels = splat(0);
#pragma GCC unroll 8
		for (int lane = 0; lane < LANES; lane++)
			pixels[lane] = colors[indices[x + lane]];
		store(to + x * 4, pixels);
	}
	for (; x < width; x++)
		pixel_store(to + x * 4, 4, colors[indices[x]]);
}

/* A rank is a distance with the index below it, so the least is the first of the nearest. */
static uint32_t nearest(const uint32_t *colors, uint32_t count, uint32_t color)
{
	if (count < LANES)
		return colors_nearest(colors, count, color);

	vector best = splat(UINT32_MAX), lanes = splat(0);
	for (uint32_t lane = 0; lane < LANES; lane++)
		lanes[lane] = lane;
	for (uint32_t next = 0; next < count; next += LANES) {
		uint32_t first = MIN(next, count - LANES);
		vector entries = load((const uint8_t *)(colors + first));
		best = least(best, distances(entries, splat(color)) << 8 | (lanes + first));
	}

	uint32_t rank = best[0];
	for (int lane = 1; lane < LANES; lane++)
		rank = MIN(rank, best[lane]);
	return rank & 0xff;
}

static void dither(uint8_t *to, const uint32_t *colors, const struct dither *given, int32_t width)
{
	if (width < LANES) {
		plain_kernels.dither(to, colors, given, width);
		return;
	}
	const struct dither how = *given; /* a copy, which no store can change */
	for (size_t next = 0; next < (size_t)width; next += LANES) {
		size_t x = MIN(next, (size_t)width - LANES);
		vector pixels = load((const uint8_t *)(colors + x));
		vector noise = load((const uint8_t *)(given->noise + x % DITHER_PERIOD));
		store(to + x * 4, COLOR_ALPHA | DITHERED(pixels, noise, &how));
	}
}

static void use_vector_kernels(struct kernels *table)
{
	use_vector_blends(table);
	table->from_a8 = from_a8;
	table->from_rgb888 = from_rgb888;
	table->from_bgr888 = from_bgr888;
	table->from_rgb565 = from_rgb565;
	table->from_bgr565 = from_bgr565;
	table->from_xrgb1555 = from_xrgb1555;
	table->to_rgb888 = to_rgb888;
	table->to_bgr888 = to_bgr888;
	table->to_rgb565 = to_rgb565;
	table->to_bgr565 = to_bgr565;
	table->to_xrgb1555 = to_xrgb1555;
	table->over_rgb565 = over_rgb565;
	table->expand = expand;
	table->nearest = nearest;
	table->dither = dither;
	table->present = from_xrgb;
}
