/* Spellings of the types that no property has, and that printing loses nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "random.h"
#include "tools/ctl/parse/number.h"
#include "tools/ctl/parse/value.h"

static bool parse(enum blitd_type type, const char *text, struct blitd_value *value)
{
	return value_parse(&(struct blitd_property_info){.type = type}, text, value, NULL);
}

static void sizes(void **state)
{
	struct blitd_value value;
	assert_true(parse(BLITD_TYPE_SIZE, "320x240", &value));
	assert_int_equal(value.words[0], 320);
	assert_int_equal(value.words[1], 240);
	assert_false(parse(BLITD_TYPE_SIZE, "320", &value));
	assert_false(parse(BLITD_TYPE_SIZE, "1x2x3", &value));
}

static void times(void **state)
{
	static const struct {
		const char *text;
		int64_t nanoseconds;
		const char *printed;
	} cases[] = {
		{"0", 0, "0s"},
		{"7ns", 7, "7ns"},
		{"16.667ms", 16667000, "16667us"},
		{"0.5s", 500000000, "500ms"},
		{"1.5min", 90000000000, "90s"},
		{"2h", 7200000000000, "7200s"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct blitd_value value;
		assert_true(parse(BLITD_TYPE_TIME, cases[i].text, &value));
		assert_memory_equal(value.words, &cases[i].nanoseconds, sizeof(int64_t));
		g_autoptr(GString) printed = g_string_new(NULL);
		number_print_time(printed, cases[i].nanoseconds);
		assert_string_equal(printed->str, cases[i].printed);
	}
}

static void printed_values_read_back_the_same(void **state)
{
	static const enum blitd_property properties[] = {BLITD_PROPERTY_X, BLITD_PROPERTY_Z,
		BLITD_PROPERTY_ANCHOR, BLITD_PROPERTY_STROKE, BLITD_PROPERTY_CLIP, BLITD_PROPERTY_COLOR};
	struct random random = random_seeded();
	for (size_t i = 0; i < 6000; i++) {
		struct blitd_value value = {.property = properties[i % G_N_ELEMENTS(properties)]};
		for (size_t word = 0; word < G_N_ELEMENTS(value.words); word++)
			value.words[word] = (int32_t)random_next(&random) >> i % 31;
		const struct blitd_property_info *info = blitd_property_info(value.property);
		g_autofree char *text = value_to_text(&value);
		struct blitd_value read;
		assert_true(value_parse(info, text, &read, NULL));
		assert_memory_equal(read.words, value.words, value_size(info->type));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sizes),
		cmocka_unit_test(times),
		cmocka_unit_test(printed_values_read_back_the_same),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
