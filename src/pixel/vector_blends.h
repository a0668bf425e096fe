/*
 * The fills and blends of every vector level, written once. A level's file defines the following,
 * then includes this one. C's own operators do the rest.
 *
 *   LANES, vector             that many 32-bit pixels
 *   load_few, store_few       fewer than LANES pixels; any lanes will do, if both agree on them
 *   factors_of                each lane's top byte, in the form that multiply() wants
 *   multiply                  color_scale() on each lane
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
	bool solid; /* the source is `color` */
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

INLINE vector mix_faded(vector source, vector under, vector factors)
{
	return multiply(source, factors);
}

INLINE vector mix_over(vector source, vector under, vector factors)
{
	return add_saturated(source, multiply(under, factors_of(~source)));
}

INLINE vector mix_over_faded(vector source, vector under, vector factors)
{
	return mix_over(multiply(source, factors), under, factors);
}

INLINE vector source_at(const struct recipe *recipe, const uint8_t *from, size_t offset)
{
	return recipe->solid ? recipe->color : load(from + offset);
}

INLINE vector mix_at(
	const struct recipe *recipe, const uint8_t *to, const uint8_t *from, size_t offset)
{
	return recipe->mix(source_at(recipe, from, offset), load(to + offset), recipe->factors);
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
			store(to + offset, recipe->mix(source, load(to + offset), recipe->factors));
	}
}

INLINE void mix_few(const struct recipe *recipe, uint8_t *to, const uint8_t *from, int32_t count)
{
	vector source = recipe->solid ? recipe->color : load_few(from, count);
	store_few(to, count, recipe->mix(source, load_few(to, count), recipe->factors));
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

static void copy(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	const struct recipe recipe = {.mix = mix_copy};
	mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height);
}

static void from_xrgb(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	const struct recipe recipe = {.mix = mix_opaque};
	mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height);
}

static void over(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	const struct recipe recipe = {.mix = mix_over, .skips_clear = true, .copies_opaque = true};
	mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height);
}

static void copy_faded(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height, uint32_t opacity)
{
	const struct recipe recipe = {.mix = mix_faded, .factors = factors_of(splat(opacity << 24))};
	mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height);
}

static void over_faded(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height, uint32_t opacity)
{
	const struct recipe recipe = {
		.mix = mix_over_faded, .factors = factors_of(splat(opacity << 24)), .skips_clear = true};
	mix_rect(&recipe, to, to_pitch, from, from_pitch, width, height);
}

static void use_vector_blends(struct kernels *table)
{
	table->fill = fill;
	table->fill16 = fill16;
	table->fill_over = fill_over;
	table->copy = copy;
	table->over = over;
	table->copy_faded = copy_faded;
	table->over_faded = over_faded;
	table->from_xrgb = from_xrgb;
}
