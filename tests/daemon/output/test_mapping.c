/* The way back from the panel must agree with the way there. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "daemon/output/compose/mapping.h"

#define WIDTH 37
#define HEIGHT 26

static void check_both_ways(const struct mapping *mapping)
{
	struct rect frame = mapping_rotate(mapping, mapping->frame);
	assert_true(rect_contains(rect_at(0, 0, WIDTH, HEIGHT), frame));
	for (int32_t y = -1; y <= HEIGHT; y++) {
		for (int32_t x = -1; x <= WIDTH; x++) {
			int32_t u = x, v = y;
			assert_int_equal(
				mapping_locate(mapping, &u, &v), rect_contains(frame, rect_at(x, y, 1, 1)));
			struct rect nearest =
				rect_at(CLAMP(x, frame.x0, frame.x1 - 1), CLAMP(y, frame.y0, frame.y1 - 1), 1, 1);
			assert_true(rect_contains(
				mapping_rotate(mapping, mapping_scale(mapping, rect_at(u, v, 1, 1))), nearest));
		}
	}
}

static void test_a_panel_pixel_leads_to_the_one_that_it_shows(void **state)
{
	static const int32_t sizes[][2] = {{0, 0}, {1, 1}, {7, 5}, {11, 30}, {100, 61}, {16384, 1}};
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		for (int scaler = BLITD_SCALER_FIT; scaler <= BLITD_SCALER_SCALE2X; scaler++) {
			for (int quarters = 0; quarters < 4; quarters++) {
				struct mapping_config config = {sizes[i][0], sizes[i][1], scaler, quarters};
				struct mapping mapping = mapping_make(&config, WIDTH, HEIGHT);
				check_both_ways(&mapping);
			}
		}
	}
}

static void test_a_quarter_turn_puts_the_origin_at_the_top_right(void **state)
{
	struct mapping mapping = mapping_make(&(struct mapping_config){.quarters = 1}, WIDTH, HEIGHT);
	int32_t x = WIDTH - 1, y = 3;
	assert_true(mapping_locate(&mapping, &x, &y));
	assert_int_equal(x, 3);
	assert_int_equal(y, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_panel_pixel_leads_to_the_one_that_it_shows),
		cmocka_unit_test(test_a_quarter_turn_puts_the_origin_at_the_top_right),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
