/* The tables that tools read, and colours packed for each format. */
#include <pixman.h>

#include "fixture.h"
#include "random.h"

static void properties_and_names_are_found_both_ways(void **state)
{
	const struct blitd_property_info *info;
	uint32_t count = 0;
	for (; (info = blitd_property_info(count)); count++) {
		assert_int_equal(info->property, count);
		const struct blitd_property_info *found = blitd_property_by_key(info->key);
		while (found && found != info)
			found = blitd_property_next_by_key(found);
		assert_ptr_equal(found, info);
	}
	assert_true(count > BLITD_PROPERTY_STROKE);
	assert_null(blitd_property_by_key("colour"));

	info = blitd_property_by_key("opacity");
	assert_int_equal(info->type, BLITD_TYPE_NUMBER);
	assert_int_equal(info->initial, 0x10000);
	assert_false(info->kinds & 1U << BLITD_KIND_SURFACE);
	assert_string_equal(blitd_property_enum_name(BLITD_PROPERTY_KEEP, BLITD_KEEP_OFF), "off");
	assert_null(blitd_property_enum_name(BLITD_PROPERTY_X, 0));
	assert_string_equal(blitd_kind_name(BLITD_KIND_BOX), "box");
	assert_int_equal(blitd_format_by_name("rgb565")->bits, 16);
	assert_null(blitd_format_info(0));
}

static uint32_t convert(
	uint32_t pixel, pixman_format_code_t from, pixman_format_code_t to, uint32_t alpha)
{
	uint32_t result = 0;
	pixman_image_t *source = pixman_image_create_bits(from, 1, 1, &pixel, 4);
	pixman_image_t *mask = pixman_image_create_bits(PIXMAN_a8, 1, 1, &alpha, 4);
	pixman_image_t *target = pixman_image_create_bits(to, 1, 1, &result, 4);
	pixman_image_composite32(PIXMAN_OP_SRC, source, mask, target, 0, 0, 0, 0, 0, 0, 1, 1);
	pixman_image_unref(source);
	pixman_image_unref(mask);
	pixman_image_unref(target);
	return result;
}

static void colors_pack_as_pixman_does(void **state)
{
	const struct blitd_format_info *argb = blitd_format_info(BLITD_FORMAT_ARGB8888);
	const struct blitd_format_info *rgb565 = blitd_format_info(BLITD_FORMAT_RGB565);
	struct random random = random_seeded();
	for (int i = 0; i < 5000; i++) {
		uint32_t color = random_next(&random);
		uint32_t pixel = blitd_pack_color(argb, color);
		assert_int_equal(pixel, convert(color, PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, color >> 24));
		assert_int_equal(blitd_pack_color(argb, blitd_unpack_color(argb, pixel)), pixel);

		pixel = blitd_pack_color(rgb565, color);
		assert_int_equal(pixel, convert(color, PIXMAN_x8r8g8b8, PIXMAN_r5g6b5, 255));
		assert_int_equal(
			blitd_unpack_color(rgb565, pixel), convert(pixel, PIXMAN_r5g6b5, PIXMAN_a8r8g8b8, 255));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(properties_and_names_are_found_both_ways),
		cmocka_unit_test(colors_pack_as_pixman_does),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
