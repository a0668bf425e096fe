/* The kernels of every vector level that rotate, smooth and double a picture. */
#pragma once

#include "render/pixel/vector/layer.h"

/* These four stay within each group of four lanes, where shuffles are cheapest. */
#define QUAD_OF(lane) ((lane) / 4 * 4)
#define ZIP_LOW(lane) (QUAD_OF(lane) + (lane) % 4 / 2 + (lane) % 2 * LANES)
#define ZIP_HIGH(lane) (ZIP_LOW(lane) + 2)
#define JOIN_LOW(lane) (QUAD_OF(lane) + (lane) % 2 + (lane) % 4 / 2 * LANES)
#define JOIN_HIGH(lane) (JOIN_LOW(lane) + 2)

#define WEAVE_LOW(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define WEAVE_HIGH(lane) (WEAVE_LOW(lane) + LANES / 2)

/* LANES rows of four pixels become four rows of LANES. */
ALWAYS_INLINE void transpose_block(
	uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch)
{
	vector a = load_quads(from, 4 * from_pitch), b = load_quads(from + from_pitch, 4 * from_pitch);
	vector c = load_quads(from + 2 * from_pitch, 4 * from_pitch);
	vector d = load_quads(from + 3 * from_pitch, 4 * from_pitch);
	vector ab_low = SHUFFLED(a, b, ZIP_LOW), ab_high = SHUFFLED(a, b, ZIP_HIGH);
	vector cd_low = SHUFFLED(c, d, ZIP_LOW), cd_high = SHUFFLED(c, d, ZIP_HIGH);
	store(to, SHUFFLED(ab_low, cd_low, JOIN_LOW));
	store(to + to_pitch, SHUFFLED(ab_low, cd_low, JOIN_HIGH));
	store(to + 2 * to_pitch, SHUFFLED(ab_high, cd_high, JOIN_LOW));
	store(to + 3 * to_pitch, SHUFFLED(ab_high, cd_high, JOIN_HIGH));
}

static void transpose(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	if (width < LANES || height < 4) {
		narrower.transpose(to, to_pitch, from, from_pitch, width, height);
		return;
	}
	/* A band is as tall as a cache line of the source is long. */
	const ptrdiff_t band = CACHE_LINE / 4;
	for (ptrdiff_t top = 0; top < height; top += band) {
		FOR_VECTORS (x, width) {
			for (ptrdiff_t next = top; next < MIN(top + band, height); next += 4) {
				ptrdiff_t y = MIN(next, height - 4);
				transpose_block(
					to + y * to_pitch + x * 4, to_pitch, from + x * from_pitch + y * 4, from_pitch);
			}
		}
	}
}

static void reverse(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	if (width < LANES) {
		narrower.reverse(to, to_pitch, from, from_pitch, width, height);
		return;
	}
	for (ptrdiff_t y = 0; y < height; y++) {
		FOR_VECTORS (x, width) {
			store(to + y * to_pitch + x * 4,
				reversed(load(from + y * from_pitch + (width - LANES - x) * 4)));
		}
	}
}

static void smooth(uint32_t *to, const uint32_t *from, int32_t width)
{
	if (width < LANES) {
		narrower.smooth(to, from, width);
		return;
	}
	FOR_VECTORS (x, width)
		store(to + x, COLOR_AVERAGE(load(from + x), load(from + x + 1)));
}

static void scale2x(uint32_t *to, const uint32_t *row, const uint32_t *near_row,
	const uint32_t *far_row, int32_t width)
{
	if (width < LANES) {
		narrower.scale2x(to, row, near_row, far_row, width);
		return;
	}
	FOR_VECTORS (x, width) {
		vector left = load(row + x - 1) & ~COLOR_ALPHA, right = load(row + x + 1) & ~COLOR_ALPHA;
		vector near = load(near_row + x) & ~COLOR_ALPHA, far = load(far_row + x) & ~COLOR_ALPHA;
		vector corner = (vector)((near != far) & (left != right));
		vector first = either(corner & (vector)(left == near), near, load(row + x));
		vector second = either(corner & (vector)(right == near), near, load(row + x));
		store(to + 2 * x, SHUFFLED(first, second, WEAVE_LOW));
		store(to + 2 * x + LANES, SHUFFLED(first, second, WEAVE_HIGH));
	}
}

static void use_vector_reshapes(struct kernels *table)
{
	table->transpose = transpose;
	table->reverse = reverse;
	table->smooth = smooth;
	table->scale2x = scale2x;
}
