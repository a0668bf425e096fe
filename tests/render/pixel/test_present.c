/* Narrowing, dithering and the colour map follow the written rules. */
#include "definition.h"
#include "property.h"
#include "render/pixel/color_map.h"

/* Bayer's matrix interleaves the bits of x ^ y and y, lowest first. */
static int threshold(int32_t x, int32_t y)
{
	int value = 0;
	for (int bit = 0; bit < 3; bit++)
		value = value << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
	return value;
}

static uint32_t defined_dither(
	const struct wire_format *format, uint32_t color, int32_t x, int32_t y)
{
	uint32_t result = COLOR_ALPHA;
	for (int i = 0; i < 3; i++) {
		int levels = 1 << __builtin_popcount(mask_of(format, i)), value = channel(color, i);
		result |= (uint32_t)(value - value / levels + 4 * threshold(x, y) / levels) << 8 * i;
	}
	return result;
}

static const struct wire_format *output_format(void)
{
	const struct wire_format *format =
		random_next(&rng) % 3 ? random_format(&rng) : random_masks(&rng);
	return format->red ? format : FORMAT(RGB565);
}

static void narrows_and_sets_padding(void)
{
	struct image actual = random_target(output_format()),
				 expected = clone_picture(arenas[1], &actual);
	struct rect area = random_area(&actual);
	struct image source =
		random_picture(&rng, arenas[2], FORMAT(XRGB8888), rect_width(area), rect_height(area));
	struct present_options options = {.dither = random_next(&rng) % 2};

	image_present(&actual, area.x0, area.y0, &source, options.dither ? &options : NULL);
	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < area.x1; x++) {
			uint32_t color = pixel_at(&source, x - area.x0, y - area.y0) | COLOR_ALPHA;
			if (options.dither && actual.format->bits <= 16)
				color = defined_dither(actual.format, color, x, y);
			put_pixel(&expected, x, y, defined_pixel(&expected, color));
		}
	}
	assert_memory_equal(actual.data, expected.data, image_size(&actual));
}

/* Presents one colour over a period of the matrix, and adds up a channel of what is shown. */
static int shown_sum(const struct image *to, uint32_t color, const struct color_map *map, int index)
{
	uint32_t colors[64];
	for (size_t i = 0; i < LENGTH(colors); i++)
		colors[i] = color;
	struct image from = {(uint8_t *)colors, 32, 8, 8, FORMAT(XRGB8888), NULL};
	image_present(to, 0, 0, &from, &(struct present_options){.dither = true, .map = map});

	int sum = 0;
	for (int32_t i = 0; i < 64; i++)
		sum += channel(defined_color(to, pixel_at(to, i % 8, i / 8)), index);
	return sum;
}

static void dithering_keeps_exact_colors(void)
{
	struct image to = random_picture(&rng, arenas[0], output_format(), 8, 8);
	uint32_t color = defined_color(&to, random_next(&rng));
	for (int i = 0; i < 3; i++)
		assert_int_equal(shown_sum(&to, color, NULL, i), 64 * channel(color, i));
}

static void dithering_keeps_the_mean(void **state)
{
	struct color_table table;
	color_table_init(&table, 256);
	struct color_map *map = color_map_create(&table);
	struct image direct = {arenas[0].data, 16, 8, 8, FORMAT(RGB565), NULL};
	struct image indexed = {arenas[0].data, 8, 8, 8, FORMAT(C8), &table};

	for (int grey = 0; grey < 256; grey++) {
		for (int i = 0; i < 3; i++) {
			assert_true(abs(shown_sum(&direct, grey * 0x10101U, NULL, i) - 64 * grey) <= 64);
			assert_true(abs(shown_sum(&indexed, grey * 0x10101U, map, i) - 64 * grey) <= 2 * 64);
		}
	}
	color_map_destroy(map);
}

/* The first palette has steps of 36 for red and green, and 85 for blue. */
static void palette_dithering_follows_the_steps(void **state)
{
	struct color_table table;
	color_table_init(&table, 256);
	struct color_map *map = color_map_create(&table);
	struct image to = {arenas[0].data, 64, 64, 32, FORMAT(C8), &table};
	struct image from = random_picture(&rng, arenas[2], FORMAT(XRGB8888), 59, 29);

	image_present(&to, 5, 3, &from, &(struct present_options){.dither = true, .map = map});
	for (int32_t y = 3; y < to.height; y++) {
		for (int32_t x = 5; x < to.width; x++) {
			uint32_t color = pixel_at(&from, x - 5, y - 3) | COLOR_ALPHA, moved = 0;
			for (int i = 0; i < 3; i++) {
				int value = channel(color, i) + (2 * threshold(x, y) - 63) * (i ? 36 : 85) / 128;
				moved |= (uint32_t)CLAMP(value, 0, 255) << 8 * i;
			}
			bool exact = table.colors[defined_nearest(table.colors, 256, color, 3)] == color;
			assert_int_equal(
				pixel_at(&to, x, y), defined_nearest(table.colors, 256, exact ? color : moved, 3));
		}
	}
	color_map_destroy(map);
}

/* Palettes are spread out, bunched, or on a lattice that makes ties and repeats. */
static void maps_to_the_nearest_entry(void)
{
	static size_t turn;
	const uint32_t masks[] = {UINT32_MAX, 0xff1f1f1f, 0xe0c0e0, 0xff, 0};
	uint32_t mask = masks[turn++ % LENGTH(masks)], colors[2048];
	uint8_t indices[LENGTH(colors)];
	struct color_table table = {.count = turn % 3 ? 256 : (uint16_t)random_between(&rng, 1, 20)};

	for (size_t i = 0; i < LENGTH(colors); i++)
		colors[i] = random_next(&rng) & (i % 2 ? UINT32_MAX : 0xf0f0f0 | mask);
	for (size_t i = 0; i < table.count; i++)
		colors[i] = table.colors[i] = random_next(&rng) & mask;
	struct color_map *map = color_map_create(&table);
	struct image from = {
		(uint8_t *)colors, sizeof(colors), LENGTH(colors), 1, FORMAT(XRGB8888), NULL};
	struct image to = {indices, sizeof(indices), LENGTH(indices), 1, FORMAT(C8), NULL};

	for (int dither = 0; dither < 2; dither++) {
		image_present(&to, 0, 0, &from, &(struct present_options){.dither = dither, .map = map});
		for (size_t i = 0; i < (dither ? table.count : LENGTH(colors)); i++)
			assert_int_equal(indices[i], defined_nearest(table.colors, table.count, colors[i], 3));
	}
	color_map_destroy(map);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		PROPERTY(narrows_and_sets_padding, 500),
		PROPERTY(dithering_keeps_exact_colors, 300),
		cmocka_unit_test(dithering_keeps_the_mean),
		cmocka_unit_test(palette_dithering_follows_the_steps),
		PROPERTY(maps_to_the_nearest_entry, 10),
	};
	return cmocka_run_group_tests(tests, set_up, NULL);
}
