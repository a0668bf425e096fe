/* Runs a random trial many times at every vector level, as a cmocka test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "picture.h"
#include "render/pixel/simd.h"

static struct random rng;
static struct arena arenas[3];

struct property {
	void (*trial)(void);
	int count;
};

static inline void at_every_level(void **state)
{
	const struct property *property = *state;
	for (size_t level = 0; simd_available(level); level++) {
		assert_true(simd_select(simd_available(level)));
		for (int i = 0; i < property->count; i++)
			property->trial();
	}
}

#define PROPERTY(trial, count) \
	((struct CMUnitTest){#trial, at_every_level, NULL, NULL, &(struct property){trial, count}})

static inline int set_up(void **state)
{
	rng = random_seeded();
	for (size_t i = 0; i < LENGTH(arenas); i++)
		arenas[i] = arena_create(32768);
	return 0;
}

/* Now and then it is wider, or taller, than one piece of the general path. */
static inline struct image random_target(const struct wire_format *format)
{
	bool wide = random_next(&rng) % 16 == 0;
	int32_t width = random_between(&rng, 1, wide ? 3000 : 70);
	int32_t height = random_between(&rng, 1, wide ? 2 : 40);
	return random_picture(&rng, arenas[0], format, width, height);
}

static inline struct rect random_place(const struct image *image, int32_t width, int32_t height)
{
	int32_t x = random_between(&rng, 0, image->width - width);
	return rect_at(x, random_between(&rng, 0, image->height - height), width, height);
}

static inline struct rect random_area(const struct image *image)
{
	int32_t width = random_between(&rng, 1, image->width);
	return random_place(image, width, random_between(&rng, 1, image->height));
}

static inline uint8_t random_opacity(void)
{
	int32_t opacity = random_between(&rng, -20, 500);
	return (uint8_t)CLAMP(opacity, 0, 255);
}

static inline uint32_t random_color(void)
{
	return color_premultiply(random_next(&rng) >> 8 | (uint32_t)random_opacity() << 24);
}
