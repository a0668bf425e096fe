/*
 * The general loops define the answer: they read any format, and clamp every point to the crop.
 * Native formats have tighter ones for the stretch of a line that needs no clamping.
 */
#include "pixel/sample.h"

#include <string.h>

#include "pixel/format.h"

#define INLINE __attribute__((always_inline)) static inline

/* Every other byte: two channels of each of two pixels, with room to multiply. */
#define SPACED UINT64_C(0x00ff00ff00ff00ff)
#define HALVES UINT64_C(0x0080008000800080)

/* From a point to the first of its four pixels, with half a weight added for rounding. */
#define TO_CORNER (SAMPLE_ONE / 512 - SAMPLE_ONE / 2)

typedef uint32_t four_pixels __attribute__((vector_size(16)));

void sampler_init(struct sampler *sampler, const struct image *image, struct rect crop,
	uint8_t filter, uint8_t keying, uint32_t key)
{
	const struct wire_format *format = image->format;
	*sampler = (struct sampler){image, crop, .bilinear = filter == BLITD_FILTER_BILINEAR};
	if (keying && format_indexed(format)) {
		sampler->key_mask = keying == BLITD_KEYING_INDEX ? UINT32_MAX : ~COLOR_ALPHA;
	} else if (keying == BLITD_KEYING_COLOR && format->red) {
		sampler->key_mask = format->red | format->green | format->blue;
		key = format_pack(format, key | COLOR_ALPHA);
	}
	sampler->keying = sampler->key_mask ? keying : BLITD_KEYING_NONE;
	sampler->key = key & sampler->key_mask;
}

static inline int32_t whole(uint64_t coordinate)
{
	return (int32_t)((int64_t)coordinate >> SAMPLE_BITS);
}

static inline uint64_t weight(uint64_t coordinate)
{
	return coordinate >> (SAMPLE_BITS - 8) & 255;
}

/* Mixes spaced channels. A borrow from one to the next is paid back by the sum. */
static inline uint64_t mix(uint64_t first, uint64_t second, uint64_t share)
{
	return ((first << 8) + (second - first) * share + HALVES) >> 8 & SPACED;
}

/* `top` and `bottom` are two pixels each, the left one in the low half. */
static inline uint32_t mix_four(uint64_t top, uint64_t bottom, struct sample_point point)
{
	uint64_t rb = mix(top & SPACED, bottom & SPACED, weight(point.v));
	uint64_t ag = mix(top >> 8 & SPACED, bottom >> 8 & SPACED, weight(point.v));
	uint64_t all = mix((uint32_t)rb | ag << 32, rb >> 32 | ag >> 32 << 32, weight(point.u));
	return (uint32_t)(all | all >> 24);
}

static inline uint32_t read_clamped(const struct sampler *sampler, int32_t x, int32_t y)
{
	struct rect crop = sampler->crop;
	return image_read(sampler->image, CLAMP(crop.x0 + x, crop.x0, crop.x1 - 1),
		CLAMP(crop.y0 + y, crop.y0, crop.y1 - 1));
}

uint32_t sample_pixel(const struct sampler *sampler, struct sample_point point)
{
	return read_clamped(sampler, whole(point.u), whole(point.v));
}

bool sampler_keys(const struct sampler *sampler, uint32_t pixel)
{
	if (sampler->keying == BLITD_KEYING_COLOR && format_indexed(sampler->image->format))
		pixel = image_widen(sampler->image, pixel);
	return sampler->keying && (pixel & sampler->key_mask) == sampler->key;
}

static inline uint32_t sampler_widen(const struct sampler *sampler, uint32_t pixel)
{
	return sampler_keys(sampler, pixel) ? 0 : image_widen(sampler->image, pixel);
}

static uint64_t pair_clamped(const struct sampler *sampler, int32_t x, int32_t y)
{
	uint64_t right = sampler_widen(sampler, read_clamped(sampler, x + 1, y));
	return right << 32 | sampler_widen(sampler, read_clamped(sampler, x, y));
}

static uint32_t sample_any(const struct sampler *sampler, struct sample_point point)
{
	if (!sampler->bilinear)
		return sampler_widen(sampler, sample_pixel(sampler, point));
	int32_t x = whole(point.u), y = whole(point.v);
	return mix_four(pair_clamped(sampler, x, y), pair_clamped(sampler, x, y + 1), point);
}

/* A crop in a native format. A copy on the stack cannot be aliased by the colours written. */
struct native {
	const uint32_t *pixels;
	ptrdiff_t stride;
	uint32_t alpha; /* stands in for padding */
	uint32_t key;
};

INLINE uint32_t native_widen(struct native from, uint32_t pixel, bool keyed)
{
	return keyed && (pixel & ~COLOR_ALPHA) == from.key ? 0 : pixel | from.alpha;
}

INLINE uint64_t native_pair(struct native from, const uint32_t *at, bool keyed)
{
	if (!keyed)
		return (uint64_t)at[1] << 32 | at[0];
	return (uint64_t)native_widen(from, at[1], true) << 32 | native_widen(from, at[0], true);
}

/* `level` says that the line stays in one row. The flags are constant, and fold away. */
INLINE void walk_native(struct native from, struct sample_point point, struct sample_point step,
	int32_t count, uint32_t *colors, bool bilinear, bool keyed, bool level)
{
#pragma GCC unroll 2
	for (int32_t i = 0; i < count; i++) {
		const uint32_t *at = from.pixels + (ptrdiff_t)(point.v >> SAMPLE_BITS) * from.stride +
			(point.u >> SAMPLE_BITS);
		if (bilinear) {
			uint64_t top = native_pair(from, at, keyed);
			uint64_t bottom = native_pair(from, at + from.stride, keyed);
			colors[i] = mix_four(top, bottom, point) | (keyed ? 0 : from.alpha);
		} else {
			colors[i] = native_widen(from, *at, keyed);
		}
		point.u += step.u;
		point.v += level ? 0 : step.v;
	}
}

INLINE void walk_native_as(struct native from, struct sample_point point, struct sample_point step,
	int32_t count, uint32_t *colors, bool bilinear, bool keyed)
{
	if (step.v == 0)
		walk_native(from, point, step, count, colors, bilinear, keyed, true);
	else
		walk_native(from, point, step, count, colors, bilinear, keyed, false);
}

/* A keyed sprite at its own size. */
static void key_row(struct native from, const uint32_t *row, int32_t count, uint32_t *colors)
{
	int32_t i = 0;
	for (four_pixels pixels; i + 4 <= count; i += 4) {
		memcpy(&pixels, row + i, sizeof(pixels));
		pixels = (pixels | from.alpha) & ~(four_pixels)((pixels & ~COLOR_ALPHA) == from.key);
		memcpy(colors + i, &pixels, sizeof(pixels));
	}
	for (; i < count; i++)
		colors[i] = native_widen(from, row[i], true);
}

static void sample_native(const struct sampler *sampler, struct sample_point point,
	struct sample_point step, int32_t count, uint32_t *colors)
{
	const struct image *image = sampler->image;
	struct native from = {
		.pixels = (const uint32_t *)image_at(image, sampler->crop.x0, sampler->crop.y0),
		.stride = (ptrdiff_t)image->pitch / 4,
		.alpha = image->format->alpha ? 0 : COLOR_ALPHA,
		.key = sampler->key,
	};
	if (sampler->bilinear && sampler->keying)
		walk_native_as(from, point, step, count, colors, true, true);
	else if (sampler->bilinear)
		walk_native_as(from, point, step, count, colors, true, false);
	else if (!sampler->keying)
		walk_native_as(from, point, step, count, colors, false, false);
	else if (step.u != SAMPLE_ONE || step.v != 0)
		walk_native_as(from, point, step, count, colors, false, true);
	else
		key_row(from, from.pixels + whole(point.v) * from.stride + whole(point.u), count, colors);
}

static bool needs_clamping(const struct sampler *sampler, struct sample_point point)
{
	return point.u >> SAMPLE_BITS >= (uint64_t)rect_width(sampler->crop) - sampler->bilinear ||
		point.v >> SAMPLE_BITS >= (uint64_t)rect_height(sampler->crop) - sampler->bilinear;
}

void sample_colors(const struct sampler *sampler, struct sample_point point,
	struct sample_point step, int32_t count, uint32_t *colors)
{
	bool native = format_native(sampler->image->format);
	if (sampler->bilinear)
		point = (struct sample_point){point.u + TO_CORNER, point.v + TO_CORNER};

	for (; count > 0 && (!native || needs_clamping(sampler, point)); count--) {
		*colors++ = sample_any(sampler, point);
		point = sample_advance(point, step, 1);
	}
	for (; count > 0; count--) {
		struct sample_point last = sample_advance(point, step, count - 1);
		if (!needs_clamping(sampler, last)) {
			sample_native(sampler, point, step, count, colors);
			return;
		}
		colors[count - 1] = sample_any(sampler, last);
	}
}

void sample_tint(uint32_t *colors, int32_t count, uint32_t tint)
{
	for (int32_t i = 0; i < count; i++) {
		uint32_t color = 0;
#pragma GCC unroll 4
		for (int shift = 0; shift < 32; shift += 8)
			color |= (uint32_t)channel_multiply(colors[i] >> shift & 255, tint >> shift & 255)
				<< shift;
		colors[i] = color;
	}
}
