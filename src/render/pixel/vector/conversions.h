/* The kernels of every vector level that change a pixel's size. */
#pragma once

#include "render/pixel/vector/blends.h"

/* Conversions take two vectors at a time, which fill one when narrowed to 16 bits. */
#define STEP ((ptrdiff_t)2 * LANES)

struct conversion {
	vector (*read)(const uint8_t *from);
	void (*write)(uint8_t *to, vector first, vector second);
	size_t to_bytes, from_bytes;
	vector (*read_under)(const uint8_t *to); /* to blend over the target, instead of replacing it */
	vector (*look_up)(const void *table, const uint8_t *from); /* in place of `read` */
	const void *table;
	bool swaps;
};

ALWAYS_INLINE vector convert_one(
	const struct conversion *how, const uint8_t *to, const uint8_t *from, ptrdiff_t x)
{
	from += x * how->from_bytes;
	vector pixels = how->look_up ? how->look_up(how->table, from) : how->read(from);
	if (how->read_under)
		return mix_over(pixels, how->read_under(to + x * how->to_bytes), pixels);
	return how->swaps ? swapped(pixels) : pixels;
}

ALWAYS_INLINE struct pair convert_step(
	const struct conversion *how, const uint8_t *to, const uint8_t *from, ptrdiff_t x)
{
	return (struct pair){convert_one(how, to, from, x), convert_one(how, to, from, x + LANES)};
}

ALWAYS_INLINE void fetch_step(const uint8_t *row, size_t bytes, ptrdiff_t x, bool written)
{
	for (size_t at = 0; at < STEP * bytes; at += CACHE_LINE)
		prefetch(row + x * bytes + at, written);
}

/* As in mix_row(), a row ends with a step that may overlap its neighbour. */
ALWAYS_INLINE void convert_row(const struct conversion *how, struct row row, int32_t width)
{
	ptrdiff_t tail = width - STEP;
	struct pair last = convert_step(how, row.to, row.from, tail);
	for (ptrdiff_t x = 0; x < tail; x += STEP) {
		fetch_step(row.to + row.to_ahead, how->to_bytes, x, true);
		fetch_step(row.from + row.from_ahead, how->from_bytes, x, false);
		struct pair pair = convert_step(how, row.to, row.from, x);
		how->write(row.to + x * how->to_bytes, pair.first, pair.second);
	}
	prefetch_row(row.to + row.to_ahead + tail * how->to_bytes, STEP * how->to_bytes, true);
	prefetch_row(row.from + row.from_ahead + tail * how->from_bytes, STEP * how->from_bytes, false);
	how->write(row.to + tail * how->to_bytes, last.first, last.second);
}

/* Its rows are at least a step long. */
ALWAYS_INLINE void convert_rect(const struct conversion *how, uint8_t *to, ptrdiff_t to_pitch,
	const uint8_t *from, ptrdiff_t from_pitch, int32_t width, int32_t height)
{
	int32_t lead = prefetch_lead(width);
	for (ptrdiff_t y = 0; y < height; y++) {
		ptrdiff_t ahead = y + lead < height ? lead : 0;
		convert_row(how,
			(struct row){
				to + y * to_pitch, from + y * from_pitch, ahead * to_pitch, ahead * from_pitch},
			width);
	}
}

#define CONVERSION_KERNEL(name, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height) \
	{ \
		const struct conversion how = {__VA_ARGS__}; \
		if (width < STEP) \
			narrower.name(to, to_pitch, from, from_pitch, width, height); \
		else \
			convert_rect(&how, to, to_pitch, from, from_pitch, width, height); \
	}

ALWAYS_INLINE vector load_argb(const uint8_t *from)
{
	return load(from);
}

ALWAYS_INLINE void store_argb(uint8_t *to, vector first, vector second)
{
	store(to, first);
	store(to + sizeof(vector), second);
}

ALWAYS_INLINE vector load_a8(const uint8_t *from)
{
	vector alpha = load_bytes(from);
	alpha |= alpha << 8;
	return alpha | alpha << 16;
}

ALWAYS_INLINE vector load_rgb888(const uint8_t *from)
{
	return load_triples(from) | COLOR_ALPHA;
}

ALWAYS_INLINE void store_rgb888(uint8_t *to, vector first, vector second)
{
	store_triples(to, first);
	store_triples(to + (size_t)LANES * 3, second);
}

ALWAYS_INLINE vector load_xrgb1555(const uint8_t *from)
{
	vector pixels = load_halves(from);
	vector high = (pixels << 9 & 0xf80000) | (pixels << 6 & 0xf800) | (pixels << 3 & 0xf8);
	return COLOR_ALPHA | high | (high >> 5 & 0x70707);
}

ALWAYS_INLINE vector narrow_xrgb1555(vector pixels)
{
	return 0x8000 | (pixels >> 9 & 0x7c00) | (pixels >> 6 & 0x3e0) | (pixels >> 3 & 0x1f);
}

ALWAYS_INLINE void store_xrgb1555(uint8_t *to, vector first, vector second)
{
	store_halves(to, narrow_xrgb1555(first), narrow_xrgb1555(second));
}

CONVERSION_KERNEL(from_a8, load_a8, store_argb, 4, 1, .swaps = false)
CONVERSION_KERNEL(from_rgb888, load_rgb888, store_argb, 4, 3, .swaps = false)
CONVERSION_KERNEL(from_bgr888, load_rgb888, store_argb, 4, 3, .swaps = true)
CONVERSION_KERNEL(from_rgb565, load_rgb565, store_argb, 4, 2, .swaps = false)
CONVERSION_KERNEL(from_bgr565, load_rgb565, store_argb, 4, 2, .swaps = true)
CONVERSION_KERNEL(from_xrgb1555, load_xrgb1555, store_argb, 4, 2, .swaps = false)
CONVERSION_KERNEL(to_rgb888, load_argb, store_rgb888, 3, 4, .swaps = false)
CONVERSION_KERNEL(to_bgr888, load_argb, store_rgb888, 3, 4, .swaps = true)
CONVERSION_KERNEL(to_rgb565, load_argb, store_rgb565, 2, 4, .swaps = false)
CONVERSION_KERNEL(to_bgr565, load_argb, store_rgb565, 2, 4, .swaps = true)
CONVERSION_KERNEL(to_xrgb1555, load_argb, store_xrgb1555, 2, 4, .swaps = false)
CONVERSION_KERNEL(over_rgb565, load_argb, store_rgb565, 2, 4, .read_under = load_rgb565)

ALWAYS_INLINE vector look_up_singly(const void *table, const uint8_t *from)
{
#define ENTRY(lane) ((const uint32_t *)table)[from[lane]]
	return (vector){EACH_LANE(ENTRY)};
#undef ENTRY
}

static void expand(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height, const uint32_t colors[static 256])
{
	const struct conversion how = {
		NULL, store_argb, 4, 1, .look_up = look_up_singly, .table = colors};
	if (width < STEP)
		narrower.expand(to, to_pitch, from, from_pitch, width, height, colors);
	else
		convert_rect(&how, to, to_pitch, from, from_pitch, width, height);
}

/* A rank is a distance with the index below it, so the least is the first of the nearest. */
static uint32_t nearest(const uint32_t *colors, uint32_t count, uint32_t color)
{
	if (count < LANES)
		return narrower.nearest(colors, count, color);

	vector best = splat(UINT32_MAX);
	FOR_VECTORS (first, (ptrdiff_t)count) {
		vector indices = (vector){EACH_LANE(LANE_NUMBER)} + (uint32_t)first;
		best = least(best, distances(load(colors + first), splat(color)) << 8 | indices);
	}

	uint32_t rank = best[0];
	for (int lane = 1; lane < LANES; lane++)
		rank = MIN(rank, best[lane]);
	return rank & 0xff;
}

static void dither(uint8_t *to, const uint32_t *colors, const struct dither *given, int32_t width)
{
	if (width < LANES) {
		narrower.dither(to, colors, given, width);
		return;
	}
	const struct dither how = *given; /* a copy, which no store can change */
	FOR_VECTORS (x, width) {
		vector pixels = load(colors + x), noise = load(given->noise + (size_t)x % DITHER_PERIOD);
		store(to + x * 4, COLOR_ALPHA | DITHERED(pixels, noise, &how));
	}
}

static void use_vector_conversions(struct kernels *table)
{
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
