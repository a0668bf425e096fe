#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "daemon/scene/resource/properties.h"
#include "random.h"

struct model {
	bool set[WIRE_PROPERTY_COUNT];
	union value values[WIRE_PROPERTY_COUNT];
};

static void compare(const struct properties *properties, const struct model *model)
{
	for (enum blitd_property id = 0; id < WIRE_PROPERTY_COUNT; id++) {
		assert_int_equal(properties_has(properties, id), model->set[id]);
		union value initial = {{wire_properties[id].initial}};
		union value value = properties_value(properties, id);
		assert_memory_equal(&value, model->set[id] ? &model->values[id] : &initial, sizeof(value));
	}
}

/* Narrow and wide values, through every growth of their room, which is charged and given back. */
static void slots_hold_what_an_array_would(void **state)
{
	struct random random = random_seeded();
	struct limits limits = DEFAULT_LIMITS;
	struct account account;
	account_init(&account, 0, &limits);
	for (int round = 0; round < 50; round++) {
		struct properties properties = {0};
		struct model model = {0};
		for (int step = 0; step < 4 * round; step++) {
			enum blitd_property id = random_between(&random, 0, WIRE_PROPERTY_COUNT - 1);
			if (property_owns(id))
				continue;
			for (size_t i = 0; i < wire_properties[id].words; i++)
				model.values[id].word[i] = (int32_t)random_next(&random);
			model.set[id] = random_between(&random, 0, 2) > 0;
			struct fault fault;
			assert_true(!model.set[id] || properties_reserve(&properties, id, &account, &fault));
			properties_put(&properties, id, model.set[id] ? &model.values[id] : NULL);
			compare(&properties, &model);
			size_t size = properties.allocated * sizeof(union slot);
			assert_int_equal(account.used[GOOD_MEMORY], size ? account_block_size(size) : 0);
		}
		properties_finish(&properties, &account);
		assert_int_equal(account.used[GOOD_MEMORY], 0);
	}
	account_finish(&account);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(slots_hold_what_an_array_would)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
