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

/* From a vblank to the next but `missed`. Returns how long before the next the frame started. */
static int64_t late_frame(struct rig *rig, struct rect change, int missed)
{
	const int64_t step = MILLISECOND / 10;
	int64_t vblank = loop_now(rig->loop) + RIG_PERIOD;
	rig_change(rig, change);
	for (output_update(rig->output, false); !rig->flipping; output_update(rig->output, false))
		loop_advance(rig->loop, step);
	int64_t lead = vblank - (loop_now(rig->loop) - rig->flip_time);
	loop_advance(rig->loop, vblank + missed * RIG_PERIOD - loop_now(rig->loop));
	rig_complete(rig, true);
	return lead;
}

static void test_a_late_frame_takes_in_what_changes_after_the_vblank(void **state)
{
	struct rig *rig = *state;
	output_paint_late(rig->output);
	rig_change(rig, dot);
	pass_time(rig, RIG_PERIOD / 2, false);
	rig_change(rig, (struct rect){9, 9, 10, 10});
	output_stamp(rig->output, 1);
	pass_time(rig, RIG_PERIOD / 4, false);
	assert_false(rig->flipping);
	pass_time(rig, RIG_PERIOD / 4, false);
	rig_complete(rig, true);
	assert_int_equal(output_shown(rig->output), 1);
	assert_int_equal(output_counters(rig->output).missed_frames, 0);
}

static void test_slow_or_larger_frames_start_sooner(void **state)
{
	struct rig *rig = *state;
	output_paint_late(rig->output);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD / 4);
	rig->flip_time = 2 * MILLISECOND;
	for (int i = 0; i <= PACER_HISTORY; i++)
		late_frame(rig, dot, 0);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD / 4 + 3 * MILLISECOND);
	assert_int_equal(late_frame(rig, RECT_EVERYWHERE, 0), RIG_PERIOD);
}

static void test_each_missed_vblank_doubles_the_margin(void **state)
{
	struct rig *rig = *state;
	output_paint_late(rig->output);
	assert_int_equal(late_frame(rig, dot, 1), RIG_PERIOD / 4);
	assert_int_equal(late_frame(rig, dot, 1), RIG_PERIOD / 2);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD);
	assert_int_equal(output_counters(rig->output).missed_frames, 2);
}

static void test_a_stall_is_soon_forgotten(void **state)
{
	struct rig *rig = *state;
	output_paint_late(rig->output);
	rig->flip_time = RIG_PERIOD / 2;
	late_frame(rig, dot, 1);
	rig->flip_time = 0;
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD);
	for (int i = 0; i < PACER_HISTORY; i++)
		late_frame(rig, dot, 0);
	assert_in_range(late_frame(rig, dot, 0), RIG_PERIOD / 4 + 1, RIG_PERIOD / 3);
}

static void test_no_frame_waits_on_an_old_phase_or_with_one_buffer(void **state)
{
	struct rig *rig = *state, *single = rig_create(1, BLITD_REDRAW_PARTIAL);
	output_paint_late(single->output);
	assert_int_equal(late_frame(single, dot, 0), RIG_PERIOD);
	rig_destroy(single);

	output_paint_late(rig->output);
	loop_advance(rig->loop, 2 * SECOND);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD);
	output_set_paused(rig->output, true);
	output_set_paused(rig->output, false);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD);
	assert_int_equal(late_frame(rig, dot, 0), RIG_PERIOD / 4);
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
		RIG_TEST(test_a_late_frame_takes_in_what_changes_after_the_vblank),
		RIG_TEST(test_slow_or_larger_frames_start_sooner),
		RIG_TEST(test_each_missed_vblank_doubles_the_margin),
		RIG_TEST(test_a_stall_is_soon_forgotten),
		RIG_TEST(test_no_frame_waits_on_an_old_phase_or_with_one_buffer),
		RIG_TEST(test_fps_falls_with_no_timer),
		RIG_TEST(test_a_step_is_one_refresh_however_long),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
