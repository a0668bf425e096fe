/* The defaults that follow from a machine's memory, as docs/operating/limits.md lists them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "daemon/scene/account/limits.h"
#include "util/macros.h"

static void the_defaults_are_those_of_the_manual(void **state)
{
	static const struct {
		uint64_t machine;
		int total, memory, pending, saved;
	} rows[] = {{128, 44, 33, 5, 22}, {256, 108, 81, 13, 54}, {1024, 492, 369, 61, 246},
		{4096, 2028, 1024, 128, 512}};
	for (size_t i = 0; i < LENGTH(rows); i++) {
		struct limits limits = limits_for_memory(rows[i].machine << 20);
		assert_int_equal(limits.total, rows[i].total);
		assert_int_equal(limits.memory, rows[i].memory);
		assert_int_equal(limits.pending, rows[i].pending);
		assert_int_equal(limits.saved, rows[i].saved);
	}
}

static void no_machine_gives_a_limit_of_nothing(void **state)
{
	static const uint64_t sizes[] = {0, 40 << 20, UINT64_MAX};
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		struct limits limits = limits_for_memory(sizes[i]);
		assert_true(limits.pending > 0 && limits.saved > 0);
		assert_in_range(limits.memory, 1, limits.total);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_defaults_are_those_of_the_manual),
		cmocka_unit_test(no_machine_gives_a_limit_of_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
