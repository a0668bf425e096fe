/* Blends and conversions equal pixman's, at every level. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pixman.h>

#include "picture.h"
#include "pixel/blend.h"
#include "pixel/simd.h"

#define TRIALS 1500

static struct random rng;
static struct arena arenas[3];

static pixman_image_t *wrap(const struct image *image)
{
	static const pixman_format_code_t codes[WIRE_FORMAT_COUNT] = {
		[WIRE_FORMAT_INDEX_XRGB8888] = PIXMAN_x8r8g8b8,
		[WIRE_FORMAT_INDEX_ARGB8888] = PIXMAN_a8r8g8b8,
		[WIRE_FORMAT_INDEX_RGB565] = PIXMAN_r5g6b5,
	};
	return pixman_image_create_bits(codes[image->format - wire_formats], image->width,
		image->height, (uint32_t *)image->data, (int)image->pitch);
}

static pixman_image_t *solid(uint32_t color)
{
	return pixman_image_create_solid_fill(&(pixman_color_t){(color >> 16 & 0xff) * 257,
		(color >> 8 & 0xff) * 257, (color & 0xff) * 257, (color >> 24) * 257});
}

/* Frees `source`. */
static void composite(const struct image *to, struct rect area, pixman_image_t *source, int32_t x,
	int32_t y, uint8_t blend, uint8_t opacity)
{
	pixman_image_t *target = wrap(to), *mask = solid((uint32_t)opacity << 24);
	pixman_image_composite32(blend == BLITD_BLEND_OVER ? PIXMAN_OP_OVER : PIXMAN_OP_SRC, source,
		opacity == 255 ? NULL : mask, target, x, y, 0, 0, area.x0, area.y0, rect_width(area),
		rect_height(area));
	pixman_image_unref(source);
	pixman_image_unref(mask);
	pixman_image_unref(target);
}

/* Now and then it is wider, or taller, than one piece of the general path. */
static struct image random_target(void)
{
	bool wide = random_next(&rng) % 16 == 0;
	int32_t width = random_between(&rng, 1, wide ? 3000 : 70);
	int32_t height = random_between(&rng, 1, wide ? 2 : 40);
	return random_picture(&rng, arenas[0], random_format(&rng), width, height);
}

static struct rect random_place(const struct image *image, int32_t width, int32_t height)
{
	int32_t x = random_between(&rng, 0, image->width - width);
	return rect_at(x, random_between(&rng, 0, image->height - height), width, height);
}

static struct rect random_area(const struct image *image)
{
	int32_t width = random_between(&rng, 1, image->width);
	return random_place(image, width, random_between(&rng, 1, image->height));
}

static uint8_t random_blend(void)
{
	return (uint8_t)random_between(&rng, 0, WIRE_BLEND_COUNT - 1);
}

static uint8_t random_opacity(void)
{
	int32_t opacity = random_between(&rng, -20, 500);
	return (uint8_t)CLAMP(opacity, 0, 255);
}

static void colors_equal_pixman(void)
{
	struct image actual = random_target(), expected = clone_picture(arenas[1], &actual);
	struct rect area = random_area(&actual);
	uint32_t color = color_premultiply(random_next(&rng) >> 8 | (uint32_t)random_opacity() << 24);
	uint8_t blend = random_blend();

	blend_color(&actual, area, color, blend);
	composite(&expected, area, solid(color), 0, 0, blend, 255);
	assert_true(same_picture(&actual, &expected));
}

/* `original` is a copy of `source` that the blend leaves alone. */
static void compare_blit(
	const struct image *actual, const struct image *source, const struct image *original)
{
	struct image expected = clone_picture(arenas[1], actual);
	struct rect area = random_area(actual);
	struct rect crop = random_place(source, rect_width(area), rect_height(area));
	uint8_t blend = random_blend(), opacity = random_opacity();

	blend_image(actual, area, source, crop.x0, crop.y0, blend, opacity);
	composite(&expected, area, wrap(original), crop.x0, crop.y0, blend, opacity);
	assert_true(same_picture(actual, &expected));
}

static void images_equal_pixman(void)
{
	struct image actual = random_target();
	struct image source =
		random_picture(&rng, arenas[2], random_format(&rng), actual.width, actual.height);
	compare_blit(&actual, &source, &source);
}

static void overlap_reads_the_old_pixels(void)
{
	struct image actual = random_target(), original = clone_picture(arenas[2], &actual);
	compare_blit(&actual, &actual, &original);
}

static void copies_equal_pixman(void)
{
	struct image actual = random_target(), expected = clone_picture(arenas[1], &actual);
	struct image source =
		random_picture(&rng, arenas[2], actual.format, actual.width, actual.height);
	struct rect area = random_area(&actual);

	image_copy(&actual, &source, area);
	composite(&expected, area, wrap(&source), area.x0, area.y0, BLITD_BLEND_COPY, 255);
	assert_true(same_picture(&actual, &expected));
}

static void present_narrows_and_sets_padding(void)
{
	struct image actual = random_target(), expected = clone_picture(arenas[1], &actual);
	struct rect area = random_area(&actual);
	struct image source =
		random_picture(&rng, arenas[2], FORMAT(XRGB8888), rect_width(area), rect_height(area));

	image_present(&actual, area.x0, area.y0, &source, NULL);
	if (actual.format == FORMAT(XRGB8888))
		actual.format = expected.format = FORMAT(ARGB8888);
	composite(&expected, area, wrap(&source), 0, 0, BLITD_BLEND_COPY, 255);
	assert_true(same_picture(&actual, &expected));
}

static void levels_are_chosen_by_name(void **state)
{
	const char *best = NULL;
	for (size_t i = 0; simd_available(i); i++)
		best = simd_available(i);
	assert_true(simd_select("auto"));
	assert_string_equal(simd_selected(), best);
	assert_false(simd_select("mmx"));
	assert_string_equal(simd_selected(), best);
	assert_true(simd_select("none"));
	assert_string_equal(simd_selected(), "none");
}

static void at_every_level(void **state)
{
	void (*trial)(void) = (void (*)(void)) * state;
	for (size_t level = 0; simd_available(level); level++) {
		assert_true(simd_select(simd_available(level)));
		for (int i = 0; i < TRIALS; i++)
			trial();
	}
}

#define PROPERTY(trial) \
	{ \
#trial, at_every_level, NULL, NULL, (void *)(trial) \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(levels_are_chosen_by_name),
		PROPERTY(colors_equal_pixman),
		PROPERTY(images_equal_pixman),
		PROPERTY(overlap_reads_the_old_pixels),
		PROPERTY(copies_equal_pixman),
		PROPERTY(present_narrows_and_sets_padding),
	};
	rng = random_seeded();
	for (size_t i = 0; i < LENGTH(arenas); i++)
		arenas[i] = arena_create(32768);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
