#include "pixel/reshape.h"

#include <string.h>

#define RGB 0xffffffU
#define LANES 4

/* Every processor with vectors has these, so they need no level of their own. */
typedef uint32_t quad __attribute__((vector_size(LANES * sizeof(uint32_t))));

static inline quad load(const uint32_t *from)
{
	quad pixels;
	memcpy(&pixels, from, sizeof(pixels));
	return pixels;
}

static inline void store(uint32_t *to, quad pixels)
{
	memcpy(to, &pixels, sizeof(pixels));
}

static uint32_t *row_of(const struct image *image, int32_t y)
{
	return (uint32_t *)image_at(image, 0, y);
}

/* Strides are in pixels, and may be negative. */
static inline void transpose_block(
	uint32_t *to, ptrdiff_t to_stride, const uint32_t *from, ptrdiff_t from_stride)
{
	quad a = load(from), b = load(from + from_stride);
	quad c = load(from + 2 * from_stride), d = load(from + 3 * from_stride);
	quad ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
	quad ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
	quad cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
	quad cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
	store(to, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
	store(to + to_stride, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
	store(to + 2 * to_stride, __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
	store(to + 3 * to_stride, __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
}

/* The size is that of the result. */
static void transpose(uint32_t *to, ptrdiff_t to_stride, const uint32_t *from,
	ptrdiff_t from_stride, int32_t width, int32_t height)
{
	int32_t block_width = width & -LANES, block_height = height & -LANES;
	for (int32_t y = 0; y < block_height; y += LANES)
		for (int32_t x = 0; x < block_width; x += LANES)
			transpose_block(
				to + y * to_stride + x, to_stride, from + x * from_stride + y, from_stride);
	for (int32_t y = 0; y < height; y++)
		for (int32_t x = y < block_height ? block_width : 0; x < width; x++)
			to[y * to_stride + x] = from[x * from_stride + y];
}

static void reverse(uint32_t *to, const uint32_t *from, int32_t width)
{
	int32_t x = 0;
	for (; x + LANES <= width; x += LANES) {
		quad pixels = load(from + width - LANES - x);
		store(to + x, __builtin_shufflevector(pixels, pixels, 3, 2, 1, 0));
	}
	for (; x < width; x++)
		to[x] = from[width - 1 - x];
}

void image_turn(const struct image *to, const struct image *from, int quarters)
{
	ptrdiff_t to_stride = (ptrdiff_t)(to->pitch / sizeof(uint32_t));
	ptrdiff_t from_stride = (ptrdiff_t)(from->pitch / sizeof(uint32_t));
	if (quarters == 1)
		transpose(row_of(to, 0), to_stride, row_of(from, from->height - 1), -from_stride, to->width,
			to->height);
	else if (quarters == 3)
		transpose(row_of(to, to->height - 1), -to_stride, row_of(from, 0), from_stride, to->width,
			to->height);
	else
		for (int32_t y = 0; y < to->height; y++)
			reverse(row_of(to, y), row_of(from, to->height - 1 - y), to->width);
}

/* Serves single pixels and vectors alike. */
#define AVERAGE(a, b) (((a) & (b)) + (((a) ^ (b)) >> 1 & 0x7f7f7f7fU))

void row_smooth(uint32_t *restrict to, const uint32_t *restrict from, int32_t width)
{
	int32_t x = 0;
	for (; x + LANES <= width; x += LANES)
		store(to + x, AVERAGE(load(from + x), load(from + x + 1)));
	for (; x < width; x++)
		to[x] = AVERAGE(from[x], from[x + 1]);
}

void row_pick(
	uint32_t *restrict to, const uint32_t *restrict from, const int32_t *columns, int32_t width)
{
	int32_t x = 0;
	for (; x + LANES <= width; x += LANES)
		store(to + x,
			(quad){from[columns[x]], from[columns[x + 1]], from[columns[x + 2]],
				from[columns[x + 3]]});
	for (; x < width; x++)
		to[x] = from[columns[x]];
}

void row_scale2x(uint32_t *to, const struct image *from, int32_t x0, int32_t x1, int32_t y)
{
	/* The lower half of a pixel is its upper half with the neighbouring rows exchanged. */
	int32_t own = y / 2, step = y % 2 ? 1 : -1, last = from->height - 1;
	const uint32_t *row = row_of(from, own);
	const uint32_t *near_row = row_of(from, CLAMP(own + step, 0, last));
	const uint32_t *far_row = row_of(from, CLAMP(own - step, 0, last));
	for (int32_t x = x0; x < x1; x++) {
		uint32_t left = row[MAX(x - 1, 0)] & RGB, right = row[MIN(x + 1, from->width - 1)] & RGB;
		uint32_t near = near_row[x] & RGB;
		bool corner = near != (far_row[x] & RGB) && left != right;
		*to++ = corner && left == near ? near : row[x];
		*to++ = corner && right == near ? near : row[x];
	}
}
