/* Where displays go in the scene as they come and go. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

#include "daemon/display/displays.h"
#include "daemon/display/picture.h"
#include "util/fixed.h"

struct desk {
	struct loop *loop;
	struct scene *scene;
	struct displays displays;
	struct scanout scanouts[SCENE_MAX_VIEWS + 2];
	size_t scanout_count;
	uint32_t moved;
};

static void ignore_damage(void *data, struct rect area)
{
}

static void ignore_change(void *user)
{
}

static int set_up(void **state)
{
	static struct desk desk;
	desk = (struct desk){.loop = loop_create(true), .scene = scene_create(ignore_damage, NULL, 1)};
	struct options options = {.display = {.width = 320, .height = 240}, .layout = LAYOUT_EXTEND};
	settings_init(&options.settings);
	displays_init(&desk.displays, &options);
	desk.displays.changed = ignore_change;
	displays_arrange(&desk.displays, desk.scene);
	*state = &desk;
	return 0;
}

static void unplug(struct display *display)
{
	display_close(display);
}

static int tear_down(void **state)
{
	struct desk *desk = *state;
	displays_for_each_present (display, &desk->displays)
		unplug(display);
	displays_finish(&desk->displays);
	scene_destroy(desk->scene);
	loop_destroy(desk->loop);
	return 0;
}

static struct display *plug(struct desk *desk, const char *name, int32_t width)
{
	static const struct scanout_impl impl = {.backend = "fake"};
	static const struct output_listener listener;
	struct scanout *scanout = &desk->scanouts[desk->scanout_count++];
	*scanout = (struct scanout){
		.impl = &impl,
		.buffers = {backend_default_buffer(&(struct backend_config){.width = width, .height = 50})},
		.buffer_count = 1,
		.refresh = BACKEND_DEFAULT_REFRESH,
	};
	snprintf(scanout->name, sizeof(scanout->name), "%s", name);
	struct display *display = displays_claim(&desk->displays, scanout);
	if (display)
		assert_true(display_open(display, desk->loop, scanout, &listener));
	desk->moved = displays_arrange(&desk->displays, desk->scene);
	return display;
}

static bool view_is(const struct desk *desk, const char *name, struct rect area)
{
	const struct scene_view *view = scene_find_view(desk->scene, name);
	return view && rect_equal(view->area, area);
}

static void test_with_none_the_scene_has_the_configured_size(void **state)
{
	struct desk *desk = *state;
	assert_true(view_is(desk, "", rect_at(0, 0, 320, 240)));
	assert_false(displays_describe(&desk->displays, 0, &(struct event_output){0}));

	struct fault fault = {0};
	assert_int_equal(rect_area(display_picture(&desk->displays.all[0]).area), 320 * 240);
	assert_null(display_front_buffer(&desk->displays.all[0], &fault));
	assert_int_equal(fault.error, BLITD_ERROR_STATE);
}

static void test_a_lost_one_keeps_its_size_and_place(void **state)
{
	struct desk *desk = *state;
	struct display *first = plug(desk, "A", 100);
	plug(desk, "B", 200);
	unplug(first);
	plug(desk, "C", 300);
	struct event_output event = {0};
	assert_true(displays_describe(&desk->displays, 0, &event));
	assert_int_equal(event.state, BLITD_OUTPUT_STATE_LOST);
	assert_true(view_is(desk, "A", rect_at(0, 0, 100, 50)));
	assert_true(view_is(desk, "C", rect_at(300, 0, 300, 50)));

	assert_ptr_equal(plug(desk, "A", 150), first);
	assert_int_equal(desk->moved, 1 << 1 | 1 << 2);
	assert_true(view_is(desk, "B", rect_at(150, 0, 200, 50)));
}

static void test_a_new_name_replaces_the_only_one_lost(void **state)
{
	struct desk *desk = *state;
	unplug(plug(desk, "Unknown-1", 100));
	plug(desk, "HDMI-A-1", 200);
	assert_int_equal(desk->displays.count, 1);
	assert_true(view_is(desk, "", rect_at(0, 0, 200, 50)));
}

static void test_past_the_limit_only_a_lost_place_is_given(void **state)
{
	struct desk *desk = *state;
	for (int i = 0; i < SCENE_MAX_VIEWS; i++)
		assert_non_null(plug(desk, (char[]){(char)('a' + i), '\0'}, 10));
	assert_null(plug(desk, "extra", 10));
	unplug(&desk->displays.all[3]);
	assert_ptr_equal(plug(desk, "extra", 10), &desk->displays.all[3]);
}

static int32_t dither_of(const struct display *display)
{
	return display->settings.values[BLITD_PROPERTY_DITHER].word[0];
}

static void test_settings_outlive_a_lost_one(void **state)
{
	struct desk *desk = *state;
	struct display *first = plug(desk, "A", 100);
	displays_set(&desk->displays, "A", BLITD_PROPERTY_DITHER, &(union value){.word = {1}});
	displays_end(&desk->displays, true);
	assert_int_equal(dither_of(plug(desk, "B", 100)), 0);
	unplug(first);
	assert_int_equal(dither_of(plug(desk, "A", 100)), 1);
}

static void test_settings_for_all_reach_later_ones(void **state)
{
	struct desk *desk = *state;
	displays_set(&desk->displays, "", BLITD_PROPERTY_DITHER, &(union value){.word = {1}});
	displays_end(&desk->displays, true);
	displays_set_colors(&desk->displays, "", 9, &(uint32_t){0x123456}, 1);
	assert_int_equal(dither_of(plug(desk, "A", 100)), 1);
	displays_set(&desk->displays, "", BLITD_PROPERTY_DITHER, NULL);
	displays_end(&desk->displays, true);
	const struct display *second = plug(desk, "B", 100);
	assert_int_equal(dither_of(second), 0);
	assert_int_equal(second->settings.palette.colors[9], 0xff123456);
}

static void set_idle(struct desk *desk, const char *name, int64_t time)
{
	displays_set(&desk->displays, name, BLITD_PROPERTY_IDLE, &(union value){.time = time});
	displays_end(&desk->displays, true);
	displays_apply_settings(&desk->displays, desk->scene);
}

static void test_coming_and_going_is_not_input(void **state)
{
	struct desk *desk = *state;
	struct display *display = plug(desk, "A", 100);
	set_idle(desk, "A", 20 * SECOND);
	for (int seconds = 8; seconds < 60; seconds += 8) {
		unplug(display);
		loop_advance(desk->loop, 8 * SECOND);
		assert_int_equal(display_state(plug(desk, "A", 100)),
			seconds < 20 ? BLITD_OUTPUT_STATE_ACTIVE : BLITD_OUTPUT_STATE_OFF);
	}
	unplug(display);
	assert_int_equal(display_state(plug(desk, "another", 100)), BLITD_OUTPUT_STATE_ACTIVE);
}

static void test_input_wakes_a_lost_one(void **state)
{
	struct desk *desk = *state;
	struct display *display = plug(desk, "A", 100);
	set_idle(desk, "A", SECOND);
	loop_advance(desk->loop, SECOND);
	unplug(display);
	assert_true(displays_wake(&desk->displays));
	assert_int_equal(display_state(plug(desk, "A", 100)), BLITD_OUTPUT_STATE_ACTIVE);

	/* Beside one that is lit, the input is meant for that and must not be swallowed. */
	plug(desk, "B", 100);
	unplug(display);
	loop_advance(desk->loop, SECOND);
	assert_false(displays_wake(&desk->displays));
	assert_int_equal(display_state(plug(desk, "A", 100)), BLITD_OUTPUT_STATE_ACTIVE);
}

#define DESK_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		DESK_TEST(test_with_none_the_scene_has_the_configured_size),
		DESK_TEST(test_a_lost_one_keeps_its_size_and_place),
		DESK_TEST(test_a_new_name_replaces_the_only_one_lost),
		DESK_TEST(test_past_the_limit_only_a_lost_place_is_given),
		DESK_TEST(test_settings_outlive_a_lost_one),
		DESK_TEST(test_settings_for_all_reach_later_ones),
		DESK_TEST(test_coming_and_going_is_not_input),
		DESK_TEST(test_input_wakes_a_lost_one),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
