/*
 * The fills and blends of every vector level, written once. A level's file defines the following,
 * then includes this one. C's own operators do the rest.
 *
 *   LANES, vector             that many 32-bit pixels
 *   load_few, store_few       fewer than LANES pixels; any lanes will do, if both agree on them
 *   load_bytes                one byte into the low end of each lane
 *   load_few_bytes            the same, into the lanes that load_few fills
 *   factors_of                each lane's top byte, in the form that multiply() wants
 *   multiply                  color_scale() on each lane
 *   multiply_channels         color_product() on each lane
 *   add_saturated             on each byte
 *   all_clear, all_opaque     whether every lane is 0; whether every alpha is 255
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "pixel/color.h"
#include "pixel/kernels.h"

#define INLINE __attribute__((always_inline)) static inline

INLINE vector splat(uint32_t value)
{
	return (vector){0} + value;
}

INLINE vector load(const uint8_t *from)
{
	vector pixels;
	memcpy(&pixels, from, sizeof(pixels));
	return pixels;
}

INLINE void store(uint8_t *to, vector pixels)
{
	memcpy(to, &pixels, sizeof(pixels));
}

/* What a kernel does. All but the vectors is constant, and folds away once the loops are inlined.
 */
struct recipe {
	vector color, factors;
	vector (*mix)(vector source, vector under, vector factors);
	const uint8_t *coverage; /* of a single row */
	bool solid; /* the source is `color` */
	bool covered; /* the factors come from `coverage` */
	bool fades; /* the source is scaled by the factors first */
	bool skips_clear, copies_opaque;
};

INLINE vector mix_copy(vector source, vector under, vector factors)
{
	return source;
}

INLINE vector mix_opaque(vector source, vector under, vector factors)
{
	return source | COLOR_ALPHA;
}

INLINE vector mix_over(vector source, vector under, vector factors)
{
	return add_saturated(source, multiply(under, factors_of(~source)));
}

INLINE vector mix_add(vector source, vector under, vector factors)
{
	return add_saturated(source, under);
}

INLINE vector mix_subtract(vector source, vector under, vector factors)
{
	return ~add_saturated(source & ~COLOR_ALPHA, ~under);
}

INLINE vector mix_multiply(vector source, vector under, vector factors)
{
	vector apart =
		add_saturated(multiply(source, factors_of(~under)), multiply(under, factors_of(~source)));
	return add_saturated(apart, multiply_channels(source, under));
}

INLINE vector mix_between(vector source, vector under, vector factors)
{
	vector rest = factors ^ factors_of(splat(COLOR_ALPHA));
	return add_saturated(multiply(source, factors), multiply(under, rest));
}

/* Here the factors are one for each channel. */
INLINE vector mix_wash(vector source, vector under, vector factors)
{
	return add_saturated(source, multiply_channels(factors, under));
}

INLINE vector swapped(vector pixels)
{
	vector rb = pixels & 0xff00ff;
	return (pixels ^ rb) | rb << 16 | rb >> 16;
}

INLINE vector mix_swapped(vector source, vector under, vector factors)
{
	return swapped(source);
}

INLINE vector mix_swapped_opaque(vector source, vector under, vector factors)
{
	return swapped(source) | COLOR_ALPHA;
}

INLINE vector apply(const struct recipe *recipe, vector source, vector under, vector factors)
{
	return recipe->mix(recipe->fades ? multiply(source, factors) : source, under, factors);
}

INLINE vector factors_at(const struct recipe *recipe, size_t offset)
{
	return recipe->covered ? factors_of(load_bytes(recipe->coverage + offset / 4) << 24)
						   : recipe->factors;
}

INLINE vector source_at(const struct recipe *recipe, const uint8_t *from, size_t offset)
{
	return recipe->solid ? recipe->color : load(from + offset);
}

INLINE vector mix_at(
	const struct recipe *recipe, const uint8_t *to, const uint8_t *from, size_t offset)
{
	return apply(
		recipe, source_at(recipe, from, offset), load(to + offset), factors_at(recipe, offset));
}

/* Mixes the whole vectors from `offset` that start before `end`. */
INLINE void mix_span(
	const struct recipe *recipe, uint8_t *to, const uint8_t *from, size_t offset, size_t end)
{
#pragma GCC unroll 2
	for (; offset < end; offset += sizeof(vector)) {
		vector source = source_at(recipe, from, offset);
		if (recipe->copies_opaque && all_opaque(source))
			store(to + offset, source);
		else if (!recipe->skips_clear || !all_clear(source))
			store(
				to + offset, apply(recipe, source, load(to + offset), factors_at(recipe, offset)));
	}
}

INLINE void mix_few(const struct recipe *recipe, uint8_t *to, const uint8_t *from, int32_t count)
{
	vector source = recipe->solid ? recipe->color : load_few(from, count);
	vector factors = recipe->covered ? factors_of(load_few_bytes(recipe->coverage, count) << 24)
									 : recipe->factors;
	store_few(to, count, apply(recipe, source, load_few(to, count), factors));
}

/*
 * A ragged row ends with a vector that overlaps its neighbour. It is mixed before the others and
 * stored after them, so the pixels they share are blended once.
 */
INLINE void mix_rect(const struct recipe *recipe, uint8_t *to, ptrdiff_t to_pitch,
	const uint8_t *from, ptrdiff_t from_pitch, int32_t width, int32_t height)
{
	size_t size = (size_t)width * 4;

	if (width < LANES) {
		for (ptrdiff_t y = 0; y < height; y++)
			mix_few(recipe, to + y * to_pitch, from + y * from_pitch, width);
	} else if (width == LANES) {
		for (ptrdiff_t y = 0; y < height; y++)
			store(to + y * to_pitch, mix_at(recipe, to + y * to_pitch, from + y * from_pitch, 0));
	} else if (width % LANES == 0) {
		for (ptrdiff_t y = 0; y < height; y++)
			mix_span(recipe, to + y * to_pitch, from + y * from_pitch, 0, size);
	} else {
		size_t tail = size - sizeof(vector);
		for (ptrdiff_t y = 0; y < height; y++) {
			vector last = mix_at(recipe, to + y * to_pitch, from + y * from_pitch, tail);
			mix_span(recipe, to + y * to_pitch, from + y * from_pitch, 0, tail);
			store(to + y * to_pitch + tail, last);
		}
	}
}

static void fill(uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t value)
{
	const struct recipe recipe = {.mix = mix_copy, .color = splat(value), .solid = true};
	mix_rect(&recipe, to, pitch, to, 0, width, height);
}

static void fill16(uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t value)
{
	if (width > 1)
		fill(to, pitch, width / 2, height, (value & 0xffff) * 0x10001);
	for (ptrdiff_t y = 0; width % 2 && y < height; y++)
		((uint16_t *)(to + y * pitch))[width - 1] = (uint16_t)value;
}

static void fill_over(uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t value)
{
	const struct recipe recipe = {.mix = mix_over, .color = splat(value), .solid = true};
	mix_rect(&recipe, to, pitch, to, 0, width, height);
}

static void wash(
	uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t keep, uint32_t add)
{
	const struct recipe recipe = {
		.mix = mix_wash, .color = splat(add), .factors = splat(keep), .solid = true};
	mix_rect(&recipe, to, pitch, to, 0, width, height);
}

#define BLIT_KERNEL(name, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height) \
	{ \
		const struct recipe recipe = {__VA_ARGS__}; \
		mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height); \
	}

/* Full opacity has a loop of its own, without the scaling. */
#define FADE_KERNEL(name, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height, uint32_t opacity) \
	{ \
		const struct recipe full = {__VA_ARGS__}; \
		const struct recipe faded = { \
			.factors = factors_of(splat(opacity << 24)), .fades = true, __VA_ARGS__}; \
		if (opacity == 255) \
			mix_rect(&full, to, to_pitch, from, from_pitch, width, height); \
		else \
			mix_rect(&faded, to, to_pitch, from, from_pitch, width, height); \
	}

#define COVER_KERNEL(name, ...) \
	static void name(uint8_t *to, const uint32_t *colors, const uint8_t *coverage, int32_t width) \
	{ \
		const struct recipe recipe = { \
			.color = splat(colors[0]), .coverage = coverage, .covered = true, __VA_ARGS__}; \
		mix_rect(&recipe, to, 0, (const uint8_t *)colors, 0, width, 1); \
	}

BLIT_KERNEL(copy, .mix = mix_copy)
BLIT_KERNEL(from_xrgb, .mix = mix_opaque)
BLIT_KERNEL(swap, .mix = mix_swapped)
BLIT_KERNEL(swap_opaque, .mix = mix_swapped_opaque)
BLIT_KERNEL(over, .mix = mix_over, .skips_clear = true, .copies_opaque = true)
FADE_KERNEL(copy_faded, .mix = mix_copy)
FADE_KERNEL(over_faded, .mix = mix_over, .skips_clear = true)
FADE_KERNEL(add, .mix = mix_add)
FADE_KERNEL(subtract, .mix = mix_subtract)
FADE_KERNEL(multiply_blend, .mix = mix_multiply, .skips_clear = true)
COVER_KERNEL(solid_over_covered, .mix = mix_over, .fades = true, .solid = true)
COVER_KERNEL(over_covered, .mix = mix_over, .fades = true)
COVER_KERNEL(mix_covered, .mix = mix_between)
COVER_KERNEL(copy_covered, .mix = mix_copy, .fades = true)

static void use_vector_blends(struct kernels *table)
{
	table->fill = fill;
	table->fill16 = fill16;
	table->fill_over = fill_over;
	table->wash = wash;
	table->copy = copy;
	table->from_xrgb = from_xrgb;
	table->swap = swap;
	table->swap_opaque = swap_opaque;
	table->over = over;
	table->copy_faded = copy_faded;
	table->over_faded = over_faded;
	table->add = add;
	table->subtract = subtract;
	table->multiply = multiply_blend;
	table->solid_over_covered = solid_over_covered;
	table->over_covered = over_covered;
	table->mix_covered = mix_covered;
	table->copy_covered = copy_covered;
}
