/*
 * The inner loops. Plain C defines the answer, and each vector level overwrites the entries that it
 * can do faster.
 *
 * A kernel works on a rectangle of at least one pixel, a row at a time, and touches nothing outside
 * it. A pitch may be negative. Pixels are aligned to their size, and are premultiplied ARGB unless
 * the kernel's name says otherwise. A row may not overlap the row that it is made from.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void fill_kernel(
	uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t value);

typedef void blit_kernel(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height);

/* Scales the source by `opacity` before using it. */
typedef void fade_kernel(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height, uint32_t opacity);

struct kernels {
	fill_kernel *fill, *fill16, *fill_over;
	blit_kernel *copy, *copy16, *over;
	fade_kernel *copy_faded, *over_faded;
	blit_kernel *from_xrgb, *from_rgb565, *to_rgb565;
	blit_kernel *present; /* from_xrgb, for memory that will not be read soon */
};

/* Those of the selected level. */
extern struct kernels kernels;

void kernels_use_c(struct kernels *table);
void kernels_use_avx2(struct kernels *table);
void kernels_use_avx512(struct kernels *table);
void kernels_use_neon(struct kernels *table);
