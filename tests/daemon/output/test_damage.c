/* What is painted, and what the display is told. The rig checks every pixel at every flip. */
#include <string.h>

#include "random.h"
#include "rig.h"

#define WHOLE (RIG_WIDTH * RIG_HEIGHT)

static const struct rect small = {60, 30, 70, 40}, large = {300, 50, 320, 70};

/* Has painted each of its buffers. */
static struct rig *settled_rig(int buffer_count, enum blitd_redraw redraw)
{
	struct rig *rig = rig_create(buffer_count, redraw);
	rig_change(rig, small);
	rig_frame(rig);
	return rig;
}

static void lose_display(struct rig *rig)
{
	output_set_paused(rig->output, true);
	rig->flipping = false;
	memset(rig->panel, 0, sizeof(rig->panel));
}

static void random_turn(struct rig *rig, struct random *random)
{
	for (int left = random_between(random, 0, 4); left; left--) {
		int32_t x = random_between(random, -50, RIG_WIDTH);
		int32_t y = random_between(random, -50, RIG_HEIGHT);
		int32_t width = random_between(random, 1, random_between(random, 0, 9) ? 70 : 700);
		rig_change(rig, rect_at(x, y, width, random_between(random, 1, 70)));
	}
	if (output_paused(rig->output))
		output_set_paused(rig->output, false);
	else if (random_between(random, 0, 40) == 0)
		lose_display(rig);
	rig->answer = random_between(random, 0, 5) ? SCANOUT_QUEUED : SCANOUT_RETRY;
	output_update(rig->output, false);
	loop_advance(rig->loop, RIG_PERIOD);
	if (rig->flipping && random_between(random, 0, 3))
		rig_complete(rig, random_between(random, 0, 1));
}

static void test_every_flip_is_right_whatever_happens(void **state)
{
	struct random random = random_seeded();
	for (int buffers = 1; buffers <= 2; buffers++) {
		struct rig *rig = rig_create(buffers, BLITD_REDRAW_PARTIAL);
		rig->x = 1921;
		rig->y = -7;
		output_move(rig->output, rig->x, rig->y);
		for (int turn = 0; turn < 600; turn++)
			random_turn(rig, &random);
		assert_in_range(rig->flips, 200, 600);
		rig_destroy(rig);
	}
}

static void test_one_buffer_repaints_only_the_change(void **state)
{
	struct rig *rig = settled_rig(1, BLITD_REDRAW_PARTIAL);
	rig_change(rig, large);
	assert_int_equal(rig_frame(rig), rect_area(large));
	rig_destroy(rig);
}

static void test_two_buffers_repaint_two_changes_but_report_one(void **state)
{
	struct rig *rig = settled_rig(2, BLITD_REDRAW_PARTIAL);
	rig_change(rig, large);
	assert_int_equal(rig_frame(rig), rect_area(small) + rect_area(large));
	assert_int_equal(rig->clip_count, 1);
	assert_true(rect_equal(rig->first_clip, large));
	assert_ptr_equal(output_front(rig->output), &rig->scanout.buffers[rig->front]);

	rig_change(rig, large);
	assert_int_equal(rig_frame(rig), rect_area(large));
	rig_destroy(rig);
}

static void test_full_redraw_repaints_all_but_only_when_damaged(void **state)
{
	struct rig *rig = settled_rig(2, BLITD_REDRAW_FULL);
	rig_change(rig, small);
	assert_int_equal(rig_frame(rig), WHOLE);
	rig_change(rig, rect_at(RIG_WIDTH, 0, 10, 10));
	output_update(rig->output, false);
	assert_false(rig->flipping);
	rig_destroy(rig);
}

static void test_a_refused_flip_keeps_its_damage_for_a_refresh_later(void **state)
{
	struct rig *rig = settled_rig(2, BLITD_REDRAW_PARTIAL);
	rig->answer = SCANOUT_RETRY;
	rig_change(rig, large);
	output_update(rig->output, false);
	assert_int_equal(rig->attempts, 3);

	rig->answer = SCANOUT_QUEUED;
	loop_advance(rig->loop, RIG_PERIOD - 1);
	output_update(rig->output, false);
	assert_int_equal(rig->attempts, 3);
	loop_advance(rig->loop, 1);
	rig_frame(rig);
	assert_int_equal(rig->clip_count, 1);
	assert_true(rect_equal(rig->first_clip, large));
	assert_int_equal(output_counters(rig->output).flips, 3);
	rig_destroy(rig);
}

static void test_a_pause_drops_the_flip_and_ends_in_a_full_repaint(void **state)
{
	struct rig *rig = settled_rig(2, BLITD_REDRAW_PARTIAL);
	rig_change(rig, large);
	output_update(rig->output, false);
	lose_display(rig);
	rig_change(rig, small);
	output_update(rig->output, false);
	assert_int_equal(rig->attempts, 3);

	memset(rig->buffers, 0, sizeof(rig->buffers));
	output_set_paused(rig->output, false);
	assert_int_equal(rig_frame(rig), WHOLE);
	assert_int_equal(rig->clip_count, 0);
	rig_change(rig, small);
	assert_int_equal(rig_frame(rig), WHOLE);
	rig_destroy(rig);
}

static void test_a_stamp_is_shown_when_its_damage_is(void **state)
{
	struct rig *rig = settled_rig(2, BLITD_REDRAW_PARTIAL);
	output_stamp(rig->output, 1);
	assert_int_equal(output_shown(rig->output), 1);

	rig_change(rig, small);
	output_stamp(rig->output, 2);
	output_update(rig->output, false);
	output_stamp(rig->output, 3);
	rig_change(rig, large);
	output_stamp(rig->output, 4);
	output_update(rig->output, false);
	assert_int_equal(output_shown(rig->output), 1);
	rig_complete(rig, true);
	assert_int_equal(output_shown(rig->output), 3);
	rig_frame(rig);
	assert_int_equal(output_shown(rig->output), 4);
	rig_destroy(rig);
}

static void test_a_modeset_that_wipes_the_buffers_is_followed_by_a_full_repaint(void **state)
{
	for (int buffers = 1; buffers <= 2; buffers++) {
		struct rig *rig = settled_rig(buffers, BLITD_REDRAW_PARTIAL);
		rig_change(rig, small);
		output_stamp(rig->output, 1);
		rig->answer = SCANOUT_WIPED;
		rig_frame(rig);
		assert_int_equal(output_shown(rig->output), 0);
		rig->answer = SCANOUT_QUEUED;
		assert_int_equal(rig_frame(rig), WHOLE);
		assert_int_equal(output_shown(rig->output), 1);
		rig_change(rig, small);
		rig_frame(rig);
		rig_destroy(rig);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_flip_is_right_whatever_happens),
		cmocka_unit_test(test_one_buffer_repaints_only_the_change),
		cmocka_unit_test(test_two_buffers_repaint_two_changes_but_report_one),
		cmocka_unit_test(test_full_redraw_repaints_all_but_only_when_damaged),
		cmocka_unit_test(test_a_refused_flip_keeps_its_damage_for_a_refresh_later),
		cmocka_unit_test(test_a_pause_drops_the_flip_and_ends_in_a_full_repaint),
		cmocka_unit_test(test_a_stamp_is_shown_when_its_damage_is),
		cmocka_unit_test(test_a_modeset_that_wipes_the_buffers_is_followed_by_a_full_repaint),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
