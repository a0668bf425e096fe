/* Points in a picture, and the pictures that kernels can sample. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SAMPLE_BITS 48
#define SAMPLE_ONE (UINT64_C(1) << SAMPLE_BITS)

/* From the top left of the crop, or a step. Both are signed 16.48, held unsigned so as to wrap. */
struct sample_point {
	uint64_t u, v;
};

static inline struct sample_point sample_advance(
	struct sample_point point, struct sample_point step, int64_t count)
{
	return (struct sample_point){
		point.u + step.u * (uint64_t)count, point.v + step.v * (uint64_t)count};
}

static inline int32_t sample_whole(uint64_t coordinate)
{
	return (int32_t)((int64_t)coordinate >> SAMPLE_BITS);
}

/* The fraction, in 256ths. */
static inline uint32_t sample_share(uint64_t coordinate)
{
	return coordinate >> (SAMPLE_BITS - 8) & 255;
}

/* A crop of 32-bit pixels. */
struct texture {
	const uint32_t *pixels;
	uint32_t stride; /* in pixels */
	uint32_t alpha; /* stands in for padding */
	uint32_t key; /* the colour bits of the pixels that count as clear, if `keyed` */
	bool keyed;
};
