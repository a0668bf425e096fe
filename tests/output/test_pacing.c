/* When flips start and refreshes are reported, at exact times on the manual clock. */
#include "rig.h"

static const struct rect dot = {0, 0, 1, 1};

static int set_up(void **state)
{
	*state = rig_create(2, BLITD_REDRAW_PARTIAL);
	return 0;
}

static int tear_down(void **state)
{
	rig_destroy(*state);
	return 0;
}

static void pass_time(struct rig *rig, int64_t duration, bool followed)
{
	output_update(rig->output, followed);
	loop_advance(rig->loop, duration);
}

static void test_a_still_picture_neither_flips_nor_ticks(void **state)
{
	struct rig *rig = *state;
	pass_time(rig, 0, true);
	for (int i = 0; i < 10; i++)
		pass_time(rig, RIG_PERIOD, false);
	assert_int_equal(rig->attempts, 1);
	assert_int_equal(rig->refreshes, 0);
}

static void test_ticks_keep_the_phase_of_the_last_vblank(void **state)
{
	struct rig *rig = *state;
	int64_t vblank = 5 * RIG_PERIOD + 3 * MILLISECOND;
	rig_change(rig, dot);
	pass_time(rig, vblank, true);
	assert_int_equal(rig->refreshes, 0);
	rig_complete(rig, true);
	assert_int_equal(rig->sequence, 5);
	assert_int_equal(rig->refresh_time, vblank);

	pass_time(rig, RIG_PERIOD - 1, true);
	assert_int_equal(rig->refreshes, 1);
	pass_time(rig, 1, true);
	assert_int_equal(rig->sequence, 6);

	pass_time(rig, 3 * RIG_PERIOD + MILLISECOND, true);
	assert_int_equal(rig->refreshes, 3);
	assert_int_equal(rig->sequence, 9);
	assert_int_equal(rig->refresh_time, vblank + 4 * RIG_PERIOD);
	assert_int_equal(rig->flips, 2);
}

static void test_a_vblank_just_after_its_tick_is_not_reported_twice(void **state)
{
	struct rig *rig = *state;
	pass_time(rig, RIG_PERIOD, true);
	rig_change(rig, dot);
	pass_time(rig, MILLISECOND, true);
	rig_complete(rig, true);
	assert_int_equal(rig->refreshes, 1);
	pass_time(rig, RIG_PERIOD, true);
	assert_int_equal(rig->sequence, 2);
	assert_int_equal(rig->refresh_time, 2 * RIG_PERIOD + MILLISECOND);
}

static void test_a_paused_output_does_not_tick(void **state)
{
	struct rig *rig = *state;
	pass_time(rig, 0, true);
	output_set_paused(rig->output, true);
	pass_time(rig, SECOND, true);
	assert_int_equal(rig->refreshes, 0);
}

static void test_without_vblank_flips_are_capped_at_the_refresh_rate(void **state)
{
	struct rig *rig = *state;
	/* The turns do not divide the period, so each flip starts a little late. */
	while (loop_now(rig->loop) < 2 * SECOND + RIG_PERIOD / 2) {
		rig_change(rig, dot);
		pass_time(rig, 3 * MILLISECOND, true);
		if (rig->flipping)
			rig_complete(rig, false);
	}
	assert_int_equal(rig->flips - 1, 101);
	assert_int_equal(rig->refreshes, 100);
	assert_int_equal(output_fps(rig->output), 50);
}

static void test_without_vblank_idle_time_is_not_saved_up(void **state)
{
	struct rig *rig = *state;
	pass_time(rig, SECOND, false);
	rig_change(rig, dot);
	pass_time(rig, 0, false);
	rig_complete(rig, false);
	rig_change(rig, dot);
	pass_time(rig, RIG_PERIOD - 1, false);
	pass_time(rig, 1, false);
	assert_false(rig->flipping);
	pass_time(rig, 0, false);
	assert_true(rig->flipping);
}

static void test_fps_falls_with_no_timer(void **state)
{
	struct rig *rig = *state;
	loop_advance(rig->loop, SECOND - 1);
	assert_int_equal(output_fps(rig->output), 1);
	loop_advance(rig->loop, 1);
	assert_int_equal(output_fps(rig->output), 0);
}

static void test_a_step_is_one_refresh_however_long(void **state)
{
	struct rig *rig = *state;
	loop_advance(rig->loop, SECOND);
	output_step(rig->output);
	rig_change(rig, dot);
	rig_frame(rig);
	assert_int_equal(rig->refreshes, 1);
	assert_int_equal(rig->sequence, 1);
	assert_int_equal(rig->refresh_time, SECOND);
}

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(test_a_still_picture_neither_flips_nor_ticks),
		RIG_TEST(test_ticks_keep_the_phase_of_the_last_vblank),
		RIG_TEST(test_a_vblank_just_after_its_tick_is_not_reported_twice),
		RIG_TEST(test_a_paused_output_does_not_tick),
		RIG_TEST(test_without_vblank_flips_are_capped_at_the_refresh_rate),
		RIG_TEST(test_without_vblank_idle_time_is_not_saved_up),
		RIG_TEST(test_fps_falls_with_no_timer),
		RIG_TEST(test_a_step_is_one_refresh_however_long),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
