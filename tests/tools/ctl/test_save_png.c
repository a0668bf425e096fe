/* What no screenshot reaches: formats with alpha, and pixels that cannot be saved. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <blitd-image.h>
#include <cmocka.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>
#include <unistd.h>

static void assert_saved_as(
	const struct blitd_pixels *pixels, const uint32_t *palette, const uint8_t *rgba, size_t size)
{
	g_autofree char *path = NULL;
	close(g_file_open_tmp(NULL, &path, NULL));
	assert_int_equal(
		blitd_image_save_png_with_palette(pixels, palette, path, NULL, 0), BLITD_IMAGE_OK);
	g_autoptr(GdkPixbuf) saved = gdk_pixbuf_new_from_file(path, NULL);
	unlink(path);

	assert_non_null(saved);
	assert_int_equal(gdk_pixbuf_get_byte_length(saved), size);
	assert_memory_equal(gdk_pixbuf_read_pixels(saved), rgba, size);
}

static void alpha_is_saved_straight(void **state)
{
	uint32_t rows[] = {0x33330011, 0xdeadbeef, 0xff010203, 0xdeadbeef};
	struct blitd_pixels pixels = {rows, 1, 2, 2 * sizeof(uint32_t), BLITD_FORMAT_ARGB8888};
	const uint8_t expected[] = {0xff, 0x00, 0x55, 0x33, 0x01, 0x02, 0x03, 0xff};
	assert_saved_as(&pixels, NULL, expected, sizeof(expected));
}

static void packed_indices_are_saved_with_their_palette(void **state)
{
	uint8_t row = 0x8d; /* 2, 0, 3 and padding */
	const uint32_t palette[] = {0x80010203, 0xff040506, 0xff070809, 0xff0a0b0c};
	struct blitd_pixels pixels = {&row, 3, 1, 1, BLITD_FORMAT_C2};
	const uint8_t expected[] = {7, 8, 9, 0xff, 1, 2, 3, 0x80, 10, 11, 12, 0xff};
	assert_saved_as(&pixels, palette, expected, sizeof(expected));
}

static void each_failure_has_its_result(void **state)
{
	uint32_t pixel = 0;
	struct blitd_pixels pixels = {&pixel, 1, 1, sizeof(pixel), 0};
	char error[BLITD_ERROR_SIZE];
	assert_int_equal(blitd_image_save_png(&pixels, "-", error, sizeof(error)), BLITD_IMAGE_UNKNOWN);
	assert_non_null(strstr(error, "format"));
	pixels.format = BLITD_FORMAT_XRGB8888;
	assert_int_equal(blitd_image_save_png(&pixels, "/dev/full", NULL, 0), BLITD_IMAGE_UNWRITABLE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(alpha_is_saved_straight),
		cmocka_unit_test(packed_indices_are_saved_with_their_palette),
		cmocka_unit_test(each_failure_has_its_result),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
