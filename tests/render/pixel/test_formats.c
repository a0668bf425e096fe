/* Every format and blend follows the written rules, which reach further than pixman does. */
#include "definition.h"
#include "property.h"
#include "render/pixel/blend.h"
#include "render/pixel/format.h"

static const struct wire_format *any_format(void)
{
	return random_next(&rng) % 8 ? random_format(&rng) : random_masks(&rng);
}

static uint8_t random_blend(void)
{
	return (uint8_t)random_between(&rng, 0, WIRE_BLEND_COUNT - 1);
}

static void expect(
	const struct image *image, int32_t x, int32_t y, uint32_t color, uint8_t blend, int coverage)
{
	if (blend == BLITD_BLEND_COPY ? coverage == 0 : defined_scale(color, coverage) == 0)
		return;
	uint32_t under = defined_color(image, pixel_at(image, x, y));
	put_pixel(image, x, y, defined_pixel(image, defined_blend(color, under, blend, coverage)));
}

static void single_pixels(void)
{
	struct image actual = random_picture(&rng, arenas[0], any_format(), 11, 2);
	struct image expected = clone_picture(arenas[1], &actual);
	struct rect at = random_place(&actual, 1, 1);
	uint32_t color = random_color();

	assert_int_equal(image_widen(&actual, image_read(&actual, at.x0, at.y0)),
		defined_color(&actual, pixel_at(&actual, at.x0, at.y0)));
	image_write(&actual, at.x0, at.y0, image_pack(&actual, color));
	put_pixel(&expected, at.x0, at.y0, defined_pixel(&expected, color));
	assert_true(same_picture(&actual, &expected));
}

static void colors(void)
{
	struct image actual = random_target(any_format()), expected = clone_picture(arenas[1], &actual);
	struct rect area = random_area(&actual);
	uint32_t color = random_color();
	uint8_t blend = random_blend();

	blend_color(&actual, area, color, blend);
	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < area.x1; x++)
			expect(&expected, x, y, color, blend, 255);
	}
	assert_true(same_picture(&actual, &expected));
}

static void rows(void)
{
	struct image actual = random_target(any_format()), expected = clone_picture(arenas[1], &actual);
	int32_t width = random_between(&rng, 1, actual.width);
	struct rect area = random_place(&actual, width, 1);
	struct image noise = random_picture(&rng, arenas[2], FORMAT(ARGB8888), width, 2);
	const uint32_t *sources = (uint32_t *)noise.data;
	const uint8_t *coverage = random_next(&rng) % 4 ? image_at(&noise, 0, 1) : NULL;
	uint8_t blend = random_blend();
	bool solid = random_next(&rng) % 2;

	if (solid)
		blend_color_row(&actual, area.x0, area.y0, width, sources[0], coverage, blend);
	else
		blend_row(&actual, area.x0, area.y0, width, sources, coverage, blend);
	for (int32_t i = 0; i < width; i++)
		expect(&expected, area.x0 + i, area.y0, sources[solid ? 0 : i], blend,
			coverage ? coverage[i] : 255);
	assert_true(same_picture(&actual, &expected));
}

/* `original` is a copy of `source` that the blend leaves alone. */
static void compare_blit(
	const struct image *actual, const struct image *source, const struct image *original)
{
	struct image expected = clone_picture(arenas[1], actual);
	struct rect area = random_area(actual);
	struct rect crop = random_place(source, rect_width(area), rect_height(area));
	uint8_t blend = random_next(&rng) % 3 ? random_blend() : BLITD_BLEND_COPY;
	uint8_t opacity = random_opacity();
	bool keeps_indices = blend == BLITD_BLEND_COPY && opacity == 255 &&
		format_indexed(actual->format) && format_indexed(source->format) &&
		actual->palette == source->palette;
	/* Within one format nothing is converted, so fields of over 8 bits stay whole. */
	bool hides = blend == BLITD_BLEND_OVER && source->format->red && !source->format->alpha;
	bool verbatim =
		(blend == BLITD_BLEND_COPY || hides) && opacity == 255 && actual->format == source->format;

	blend_image(actual, area, source, crop.x0, crop.y0, blend, opacity);
	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < area.x1; x++) {
			uint32_t pixel = pixel_at(original, x - area.x0 + crop.x0, y - area.y0 + crop.y0);
			if (verbatim || (keeps_indices && pixel >> actual->format->bits == 0))
				put_pixel(&expected, x, y, pixel);
			else
				expect(&expected, x, y, defined_scale(defined_color(original, pixel), opacity),
					blend, 255);
		}
	}
	assert_true(same_picture(actual, &expected));
}

static void images(void)
{
	struct image actual = random_target(any_format());
	struct image source =
		random_picture(&rng, arenas[2], any_format(), actual.width, actual.height);
	compare_blit(&actual, &source, &source);
}

static void indexed_images(void)
{
	const struct wire_format *indexed[] = {FORMAT(C1), FORMAT(C2), FORMAT(C4), FORMAT(C8)};
	struct image actual = random_target(indexed[random_next(&rng) % 4]);
	struct image source = random_picture(
		&rng, arenas[2], indexed[random_next(&rng) % 4], actual.width, actual.height);
	if (random_next(&rng) % 2)
		source.palette = actual.palette;
	compare_blit(&actual, &source, &source);
}

static void overlap_reads_the_old_pixels(void)
{
	struct image actual = random_target(any_format()), original = clone_picture(arenas[2], &actual);
	compare_blit(&actual, &actual, &original);
}

static void copies_and_stores(void)
{
	struct image actual = random_target(any_format()), expected = clone_picture(arenas[1], &actual);
	struct image source =
		random_picture(&rng, arenas[2], actual.format, actual.width, actual.height);
	struct rect area = random_area(&actual);
	bool copy = random_next(&rng) % 2;

	if (copy)
		image_copy(&actual, &source, area);
	else
		blend_store(&actual, area, pixel_at(&source, 0, 0));
	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < area.x1; x++)
			put_pixel(&expected, x, y, copy ? pixel_at(&source, x, y) : pixel_at(&source, 0, 0));
	}
	assert_true(same_picture(&actual, &expected));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		PROPERTY(single_pixels, 500),
		PROPERTY(colors, 300),
		PROPERTY(rows, 600),
		PROPERTY(images, 800),
		PROPERTY(indexed_images, 150),
		PROPERTY(overlap_reads_the_old_pixels, 500),
		PROPERTY(copies_and_stores, 400),
	};
	return cmocka_run_group_tests(tests, set_up, NULL);
}
