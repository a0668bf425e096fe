/* Reads a picture of any format along a straight line, as premultiplied colours. */
#pragma once

#include "pixel/image.h"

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

struct sampler {
	const struct image *image;
	struct rect crop; /* not empty; nothing outside it is read */
	bool bilinear;
	uint8_t keying; /* enum blitd_keying; none if the format has nothing of the kind to compare */
	uint32_t key, key_mask; /* an index, a pixel's colour bits or a palette's colour */
};

void sampler_init(struct sampler *sampler, const struct image *image, struct rect crop,
	uint8_t filter, uint8_t keying, uint32_t key);

/* Whether every sample is sure to be opaque. */
static inline bool sampler_opaque(const struct sampler *sampler)
{
	return !sampler->keying && image_opaque(sampler->image);
}

/*
 * Takes `count` samples, a step apart. A point just outside the crop counts as on its edge, and
 * keyed pixels are clear. Bilinear weights are rounded to 256ths; it mixes down, then across, and
 * rounds each time.
 */
void sample_colors(const struct sampler *sampler, struct sample_point point,
	struct sample_point step, int32_t count, uint32_t *colors);

/* The nearest pixel as it is stored, such as an index. */
uint32_t sample_pixel(const struct sampler *sampler, struct sample_point point);

/* Whether the key leaves out a stored pixel. */
bool sampler_keys(const struct sampler *sampler, uint32_t pixel);

/* Mixes into each colour so many 256ths of another, rounding as bilinear samples do. */
void sample_mix(uint32_t *colors, const uint32_t *others, const uint32_t *shares, int32_t count);

/* Multiplies each channel by that of the premultiplied `tint`. */
void sample_tint(uint32_t *colors, int32_t count, uint32_t tint);
