/*
 * The inner loops. Plain C defines the answer, and each vector level overwrites the entries that it
 * can do faster.
 *
 * A kernel works on a rectangle of at least one pixel, a row at a time, and touches nothing outside
 * it. A pitch may be negative. Pixels of 2 and 4 bytes are aligned to their size, and all are
 * premultiplied ARGB unless the kernel's name says otherwise. A row may not overlap the row that it
 * is made from.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void fill_kernel(
	uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t value);

/* Multiplies each channel by that of `keep`, then adds that of `add`, stopping at 255. */
typedef void wash_kernel(
	uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t keep, uint32_t add);

typedef void blit_kernel(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height);

/* Scales the source by `opacity` before using it. */
typedef void fade_kernel(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height, uint32_t opacity);

/* One row, with a byte of coverage for each pixel. A solid kernel reads only the first colour. */
typedef void cover_kernel(
	uint8_t *to, const uint32_t *colors, const uint8_t *coverage, int32_t width);

/* One row of bytes, each replaced by that entry of `colors`. */
typedef void expand_kernel(
	uint8_t *to, const uint8_t *indices, const uint32_t *colors, int32_t width);

/* The first of the `count` colours, at most 256, that is nearest to `color`. */
typedef uint32_t search_kernel(const uint32_t *colors, uint32_t count, uint32_t color);

#define DITHER_PERIOD 8

/* How to prepare one row for truncation. */
struct dither {
	uint32_t noise[2 * DITHER_PERIOD]; /* to add to each pixel in turn: one period, twice */
	uint32_t red_bits, green_bits, blue_bits; /* that will be kept, from 1 to 8 */
};

/*
 * Widening adds a level's own high bits below it. Taking those off again puts every level on a
 * multiple of the step, from where noise of less than a step cannot move it. No channel overflows.
 * This serves single pixels and vectors alike.
 */
#define DITHERED(color, noise, how) \
	((color) + (noise) - (((color)&0xff0000) >> (how)->red_bits & 0xff0000) - \
		(((color)&0xff00) >> (how)->green_bits & 0xff00) - (((color)&0xff) >> (how)->blue_bits))

/* The results are opaque. */
typedef void dither_kernel(
	uint8_t *to, const uint32_t *colors, const struct dither *dither, int32_t width);

struct kernels {
	fill_kernel *fill, *fill16, *fill_over;
	wash_kernel *wash;
	blit_kernel *copy, *copy16, *over, *over_rgb565;
	fade_kernel *copy_faded, *over_faded, *add, *subtract, *multiply;
	cover_kernel *solid_over_covered, *over_covered, *mix_covered, *copy_covered;
	blit_kernel *from_xrgb, *swap, *swap_opaque, *from_a8;
	blit_kernel *from_rgb888, *to_rgb888, *from_bgr888, *to_bgr888;
	blit_kernel *from_rgb565, *to_rgb565, *from_bgr565, *to_bgr565, *from_xrgb1555, *to_xrgb1555;
	blit_kernel *present; /* from_xrgb, for memory that will not be read soon */
	expand_kernel *expand;
	search_kernel *nearest;
	dither_kernel *dither;
};

/* Those of the selected level. */
extern struct kernels kernels;
extern const struct kernels plain_kernels;

void kernels_use_c(struct kernels *table);
void kernels_use_avx2(struct kernels *table);
void kernels_use_avx512(struct kernels *table);
void kernels_use_neon(struct kernels *table);
