#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "util/loop.h"
#include "util/rect_log.h"
#include "util/trig.h"
#include "util/utf8.h"

static void trigonometry_is_close_to_libm(void **state)
{
	for (int64_t degrees = -400 * 65536L; degrees < 400 * 65536L; degrees += 1021) {
		double radians = (double)degrees / 65536 * M_PI / 180;
		assert_true(fabs(trig_sin(degrees) - sin(radians) * TRIG_ONE) < 4);
		assert_true(fabs(trig_cos(degrees) - cos(radians) * TRIG_ONE) < 4);
	}
	assert_int_equal(trig_cos(0), TRIG_ONE);
	assert_int_equal(trig_cos(90 * 65536L), 0);
}

static void square_roots_round_down(void **state)
{
	for (uint64_t root = 1; root <= UINT32_MAX; root += root / 3 + 1) {
		assert_int_equal(square_root(root * root), root);
		assert_int_equal(square_root(root * root - 1), root - 1);
	}
	assert_int_equal(square_root(UINT64_MAX), UINT32_MAX);
}

static void utf8_follows_the_rfc(void **state)
{
	const char *good[] = {
		"", "a\x7f", "\xc2\x80", "\xed\x9f\xbf", "\xee\x80\x80", "\xf4\x8f\xbf\xbf"};
	const char *bad[] = {"\x80", "\xc1\xbf", "\xc2", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xe2\x82z",
		"\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xff"};
	for (size_t i = 0; i < LENGTH(good); i++)
		assert_true(utf8_valid(good[i]));
	for (size_t i = 0; i < LENGTH(bad); i++)
		assert_false(utf8_valid(bad[i]));
}

static void a_full_rect_log_gives_its_bounds(void **state)
{
	struct rect_log log = {0};
	size_t count;
	for (int32_t i = 0; i < RECT_LOG_MAX; i++)
		rect_log_add(&log, rect_at(i, 0, 1, 1));
	rect_log_get(&log, &count);
	assert_int_equal(count, RECT_LOG_MAX);
	rect_log_add(&log, rect_at(0, 1, 1, 1));
	assert_true(rect_equal(*rect_log_get(&log, &count), rect_at(0, 0, RECT_LOG_MAX, 2)));
	assert_int_equal(count, 1);
	rect_log_finish(&log);
}

struct repeater {
	struct loop *loop;
	struct loop_timer timer;
	int expiries;
};

static void repeat(struct loop_timer *timer)
{
	struct repeater *repeater = CONTAINER_OF(timer, struct repeater, timer);
	repeater->expiries++;
	loop_timer_start(repeater->loop, timer, 0);
}

static void a_timer_expires_once_a_turn(void **state)
{
	struct repeater repeater = {.loop = loop_create(true), .timer.expired = repeat};
	loop_timer_start(repeater.loop, &repeater.timer, 10);
	loop_advance(repeater.loop, 9);
	assert_int_equal(repeater.expiries, 0);
	loop_advance(repeater.loop, 1);
	assert_int_equal(repeater.expiries, 1);
	loop_iterate(repeater.loop, true);
	assert_int_equal(repeater.expiries, 2);
	loop_destroy(repeater.loop);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(trigonometry_is_close_to_libm),
		cmocka_unit_test(square_roots_round_down),
		cmocka_unit_test(utf8_follows_the_rfc),
		cmocka_unit_test(a_full_rect_log_gives_its_bounds),
		cmocka_unit_test(a_timer_expires_once_a_turn),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
