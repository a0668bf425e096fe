/* Which mode is chosen from the lists that televisions and monitors give. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "daemon/output/backend/mode_choice.h"

/* Such as 1920x1080@59.94, and then i for interlaced, * for preferred and u for user-defined. */
static struct scanout_mode parse(const char *text)
{
	struct scanout_mode mode = {0};
	char *rest = NULL;
	mode.width = (int32_t)strtol(text, &rest, 10);
	if (*rest == 'x')
		mode.height = (int32_t)strtol(rest + 1, &rest, 10);
	if (*rest == '@')
		mode.refresh = (uint32_t)(strtod(rest + 1, &rest) * 1000);
	mode.interlaced = strchr(rest, 'i');
	mode.preferred = strchr(rest, '*');
	mode.user_defined = strchr(rest, 'u');
	return mode;
}

struct mode_list {
	char text[256];
	const char *names[16];
	struct scanout_mode modes[16];
	size_t count;
};

static void read_list(struct mode_list *list, const char *text)
{
	*list = (struct mode_list){0};
	snprintf(list->text, sizeof(list->text), "%s", text);
	for (char *rest = list->text; rest; list->count++) {
		list->names[list->count] = strsep(&rest, " ");
		list->modes[list->count] = parse(list->names[list->count]);
	}
}

static void assert_chosen(const char *offered, const char *request, const char *expected)
{
	struct mode_list list;
	read_list(&list, offered);
	const struct scanout_mode *mode = mode_choose(list.modes, list.count, parse(request));
	assert_string_equal(mode ? list.names[mode - list.modes] : "none", expected);
}

static void test_without_a_preferred_mode_it_is_the_largest_smooth_one(void **state)
{
	assert_chosen("4096x2160@30 3840x2160@30 1920x1080@120 1920x1080@60 1920x1080@50 1280x720@60",
		"", "1920x1080@60");
	assert_chosen("3840x2160@49.98 1920x1080@60", "", "3840x2160@49.98");
	assert_chosen("1920x1080@60i 1280x720@60", "", "1280x720@60");
	assert_chosen("3840x2160@24 3840x2160@30 1920x1080@30", "", "3840x2160@30");
}

static void test_the_preferred_mode_wins_unless_it_is_slow(void **state)
{
	assert_chosen("1366x768@60* 1920x1080@60", "", "1366x768@60*");
	assert_chosen("1920x1080@50* 1920x1080@60", "", "1920x1080@50*");
	assert_chosen("3840x2160@30* 1920x1200@60 1920x1080@60", "", "1920x1080@60");
	assert_chosen("1920x1080@30* 3840x2160@60 1920x1080@60", "", "1920x1080@60");
	assert_chosen("800x480@30* 1024x600@40", "", "800x480@30*");
}

static void test_the_kernels_command_line_is_obeyed(void **state)
{
	assert_chosen("3840x2160@60* 3840x2160@30u", "", "3840x2160@30u");
	assert_chosen("3840x2160@60* 3840x2160@30u", "3840x2160", "3840x2160@60*");
}

static void test_a_size_gets_the_rate_nearest_60_but_not_under_50(void **state)
{
	assert_chosen("1920x1080@120* 1920x1080@59.94 1920x1080@60", "1920x1080", "1920x1080@60");
	assert_chosen("1920x1080@60 1920x1080@59.95*", "1920x1080", "1920x1080@59.95*");
	assert_chosen("1920x1080@120 1920x1080@48", "1920x1080", "1920x1080@120");
	assert_chosen("1920x1080@30 1920x1080@50i", "1920x1080", "1920x1080@50i");
	assert_chosen("1920x1080@60i 1920x1080@50", "1920x1080", "1920x1080@50");
	assert_chosen("3840x2160@24 3840x2160@30 1920x1080@60*", "3840x2160", "3840x2160@30");
	assert_chosen("1920x1080@60*", "1280x720", "none");
}

static void test_a_rate_matches_within_half_a_hertz(void **state)
{
	const char *offered = "1920x1080@60* 1920x1080@59.94 1920x1080@50i 1920x1080@50 1920x1080@24";
	assert_chosen(offered, "1920x1080@59.94", "1920x1080@59.94");
	assert_chosen(offered, "1920x1080@50", "1920x1080@50");
	assert_chosen(offered, "1920x1080@23.976", "1920x1080@24");
	assert_chosen(offered, "1920x1080@25", "none");
	assert_chosen(offered, "0x0@60", "none");
}

static void assert_descent(const char *offered, const char *expected)
{
	struct mode_list list;
	read_list(&list, offered);
	char steps[256] = "";
	const struct scanout_mode *mode = list.modes;
	for (int length = 0; (mode = mode_choose_lesser(list.modes, list.count, *mode));) {
		length += snprintf(steps + length, sizeof(steps) - (size_t)length, "%s%s",
			length ? " " : "", list.names[mode - list.modes]);
		assert_true(length < (int)sizeof(steps));
	}
	assert_string_equal(steps, expected);
}

static void test_lesser_modes_keep_the_shape_and_the_rate_while_they_can(void **state)
{
	assert_descent("3840x2160@60* 4096x2160@60 3840x2160@59.94 3840x2160@30 1920x1200@60 "
				   "1920x1080@120 1920x1080@60 1920x1080@50 1280x720@60 640x480@60",
		"1920x1080@60 1920x1080@50 1280x720@60 640x480@60");
	assert_descent("1920x1080@60* 1920x1080@30", "1920x1080@30");
	assert_descent("800x600@60 600x800@60", "");
}

static void test_a_lit_display_is_blanked_only_for_a_better_mode(void **state)
{
	struct scanout_mode chosen = parse("1920x1080@60");
	assert_true(mode_worth_keeping(parse("1920x1080@59.94"), chosen));
	assert_true(mode_worth_keeping(parse("1920x1080@50"), chosen));
	assert_true(mode_worth_keeping(parse("1920x1080@29.97"), parse("1920x1080@30")));
	assert_false(mode_worth_keeping(parse("1920x1080@30"), chosen));
	assert_false(mode_worth_keeping(parse("1920x1080@120"), chosen));
	assert_false(mode_worth_keeping(parse("1920x1080@60i"), chosen));
	assert_false(mode_worth_keeping(parse("1280x720@60"), chosen));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_without_a_preferred_mode_it_is_the_largest_smooth_one),
		cmocka_unit_test(test_the_preferred_mode_wins_unless_it_is_slow),
		cmocka_unit_test(test_the_kernels_command_line_is_obeyed),
		cmocka_unit_test(test_a_size_gets_the_rate_nearest_60_but_not_under_50),
		cmocka_unit_test(test_a_rate_matches_within_half_a_hertz),
		cmocka_unit_test(test_lesser_modes_keep_the_shape_and_the_rate_while_they_can),
		cmocka_unit_test(test_a_lit_display_is_blanked_only_for_a_better_mode),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
