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

/* Samples whose columns are mixed at a time. */
#define RUN 256

typedef uint32_t four_pixels __attribute__((vector_size(16)));
typedef uint16_t halves __attribute__((vector_size(16)));
typedef uint64_t two_words __attribute__((vector_size(16)));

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

INLINE four_pixels native_widen_four(struct native from, four_pixels pixels, bool keyed)
{
	four_pixels colors = pixels | from.alpha;
	return keyed ? colors & ~(four_pixels)((pixels & ~COLOR_ALPHA) == from.key) : colors;
}

INLINE const uint32_t *native_at(struct native from, struct sample_point point)
{
	return from.pixels + (ptrdiff_t)(point.v >> SAMPLE_BITS) * from.stride +
		(point.u >> SAMPLE_BITS);
}

INLINE four_pixels load_four(const uint32_t *from)
{
	four_pixels pixels;
	memcpy(&pixels, from, sizeof(pixels));
	return pixels;
}

INLINE void store_four(uint32_t *to, four_pixels pixels)
{
	memcpy(to, &pixels, sizeof(pixels));
}

/* mix() on whole pixels, each with its own share. */
INLINE four_pixels mix_pixels(four_pixels first, four_pixels second, four_pixels shares)
{
	halves a = (halves)first, b = (halves)second, share = (halves)(shares | shares << 16);
	halves low = (a << 8) + ((b & 0xff) - (a & 0xff)) * share + 128;
	halves high = (a & 0xff00) + ((b >> 8) - (a >> 8)) * share + 128;
	return (four_pixels)(low >> 8 | (high & 0xff00));
}

/* The low and the high halves of four 64-bit values. */
struct unzipped {
	four_pixels low, high;
};

INLINE struct unzipped unzip(two_words first, two_words second)
{
	return (struct unzipped){
		__builtin_shufflevector((four_pixels)first, (four_pixels)second, 0, 2, 4, 6),
		__builtin_shufflevector((four_pixels)first, (four_pixels)second, 1, 3, 5, 7),
	};
}

/* The pixels `offset` past each of four places, and those to their right. */
INLINE struct unzipped gather(const uint32_t *const at[4], ptrdiff_t offset)
{
	uint64_t pairs[4];
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
		memcpy(&pairs[i], at[i] + offset, sizeof(pairs[i]));
	return unzip((two_words){pairs[0], pairs[1]}, (two_words){pairs[2], pairs[3]});
}

/* weight() at four steps from a coordinate. */
INLINE four_pixels weights(uint64_t coordinate, uint64_t step)
{
	two_words first = coordinate + (two_words){0, step};
	return unzip(first, first + 2 * step).high >> (SAMPLE_BITS - 40) & 255;
}

/* The loops below take a multiple of four samples. Their flags are constant, and fold away. */

INLINE void walk_nearest(struct native from, struct sample_point point, struct sample_point step,
	int32_t count, uint32_t *colors, bool keyed)
{
	for (int32_t i = 0; i < count; i += 4) {
		four_pixels pixels = {0};
#pragma GCC unroll 4
		for (int lane = 0; lane < 4; lane++) {
			pixels[lane] = *native_at(from, point);
			point = sample_advance(point, step, 1);
		}
		store_four(colors + i, native_widen_four(from, pixels, keyed));
	}
}

INLINE void walk_bilinear(struct native from, struct sample_point point, struct sample_point step,
	int32_t count, uint32_t *colors, bool keyed)
{
	for (int32_t i = 0; i < count; i += 4) {
		four_pixels across = weights(point.u, step.u), down = weights(point.v, step.v);
		const uint32_t *at[4];
#pragma GCC unroll 4
		for (int lane = 0; lane < 4; lane++) {
			at[lane] = native_at(from, point);
			point = sample_advance(point, step, 1);
		}
		struct unzipped top = gather(at, 0), bottom = gather(at, from.stride);
		four_pixels left = mix_pixels(native_widen_four(from, top.low, keyed),
			native_widen_four(from, bottom.low, keyed), down);
		four_pixels right = mix_pixels(native_widen_four(from, top.high, keyed),
			native_widen_four(from, bottom.high, keyed), down);
		store_four(colors + i, mix_pixels(left, right, across));
	}
}

/* Along one row, enlarging: each column is mixed down once, for all the samples that share it. */
INLINE void walk_enlarged(struct native from, struct sample_point point, uint64_t step,
	int32_t count, uint32_t *colors, bool keyed)
{
	uint32_t columns[RUN + 4];
	int32_t width = whole(point.u + step * (uint64_t)(count - 1)) - whole(point.u) + 2;
	if (width < 4) {
		walk_bilinear(from, point, (struct sample_point){step, 0}, count, colors, keyed);
		return;
	}
	const uint32_t *row = native_at(from, point);
	for (int32_t next = 0; next < width; next += 4) {
		int32_t x = MIN(next, width - 4);
		store_four(columns + x,
			mix_pixels(native_widen_four(from, load_four(row + x), keyed),
				native_widen_four(from, load_four(row + from.stride + x), keyed),
				weights(point.v, 0)));
	}
	uint64_t u = point.u % SAMPLE_ONE;
	for (int32_t i = 0; i < count; i += 4) {
		four_pixels across = weights(u, step);
		const uint32_t *at[4];
#pragma GCC unroll 4
		for (int lane = 0; lane < 4; lane++, u += step)
			at[lane] = columns + (u >> SAMPLE_BITS);
		struct unzipped pairs = gather(at, 0);
		store_four(colors + i, mix_pixels(pairs.low, pairs.high, across));
	}
}

INLINE void walk(struct native from, struct sample_point point, struct sample_point step,
	int32_t count, uint32_t *colors, bool bilinear, bool keyed)
{
	if (bilinear && step.v == 0 && step.u <= SAMPLE_ONE) {
		for (int32_t i = 0; i < count; i += RUN) {
			walk_enlarged(from, sample_advance(point, step, i), step.u, MIN(count - i, RUN),
				colors + i, keyed);
		}
	} else if (bilinear) {
		walk_bilinear(from, point, step, count, colors, keyed);
	} else if (step.v != 0) {
		walk_nearest(from, point, step, count, colors, keyed);
	} else if (step.u != SAMPLE_ONE) {
		walk_nearest(from, point, (struct sample_point){step.u, 0}, count, colors, keyed);
	} else {
		const uint32_t *row = native_at(from, point);
		for (int32_t i = 0; i < count; i += 4)
			store_four(colors + i, native_widen_four(from, load_four(row + i), keyed));
	}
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
	if (sampler->keying)
		walk(from, point, step, count, colors, sampler->bilinear, true);
	else
		walk(from, point, step, count, colors, sampler->bilinear, false);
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
		if (count >= 4 && !needs_clamping(sampler, last)) {
			sample_native(sampler, point, step, count & ~3, colors);
			/* A ragged end is done as four that overlap their neighbours. */
			if (count % 4)
				sample_native(sampler, sample_advance(last, step, -3), step, 4, colors + count - 4);
			return;
		}
		colors[count - 1] = sample_any(sampler, last);
	}
}

void sample_mix(uint32_t *colors, const uint32_t *others, const uint32_t *shares, int32_t count)
{
	int32_t i = 0;
	for (; i + 4 <= count; i += 4)
		store_four(colors + i,
			mix_pixels(load_four(colors + i), load_four(others + i), load_four(shares + i)));
	for (; i < count; i++)
		colors[i] = mix_pixels(
			(four_pixels){colors[i]}, (four_pixels){others[i]}, (four_pixels){shares[i]})[0];
}

void sample_tint(uint32_t *colors, int32_t count, uint32_t tint)
{
	for (int32_t i = 0; i < count; i++)
		colors[i] = color_product(colors[i], tint);
}
