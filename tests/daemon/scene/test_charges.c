/* What objects are charged for their memory. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "daemon/scene/edit/set.h"
#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/scene.h"

static struct scene *scene;
static struct limits limits;
static struct account account;
static struct edit edit;
static struct fault fault;
static struct surface *surface;

static void ignore_damage(void *data, struct rect area)
{
}

static void begin(void)
{
	edit_hold(&edit, &fault);
	edit_open(&edit, &account.kept);
}

/* Each test runs inside an edit. */
static void end(bool apply)
{
	assert_int_equal(edit_prepare(&edit, &edit.hold, false, UNLIMITED, &fault), WORK_DONE);
	(apply ? edit_apply : edit_discard)(&edit);
	edit_close(&edit, UNLIMITED);
	edit_release(&edit);
}

static int set_up(void **state)
{
	scene = scene_create(ignore_damage, NULL, 1);
	scene_set_views(scene, &(struct scene_view){.area = {0, 0, 64, 48}}, 1);
	limits = DEFAULT_LIMITS;
	account_init(&account, 0, &limits);
	edit_init(&edit, scene, &account);
	begin();
	surface =
		surface_create(&account, &(struct image){NULL, 16, 4, 4, FORMAT(XRGB8888)}, NULL, &fault);
	return 0;
}

static int tear_down(void **state)
{
	end(false);
	edit_finish(&edit);
	resource_unref(&surface->resource);
	assert_int_equal(account.used[GOOD_MEMORY], 0);
	account_finish(&account);
	scene_destroy(scene);
	return 0;
}

static void set(struct resource *resource, enum blitd_property id, union value value)
{
	assert_true(edit_set(resource, id, &value, &fault));
}

static void commit(void)
{
	end(true);
	begin();
}

static void discard(void)
{
	end(false);
	begin();
}

static struct resource *add_sprite(void)
{
	struct resource *sprite = edit_add_object(&edit, BLITD_KIND_SPRITE, "", &fault);
	set(sprite, BLITD_PROPERTY_SURFACE, (union value){.resource = &surface->resource});
	set(sprite, BLITD_PROPERTY_X, (union value){{0, COORD_ONE}});
	set(sprite, BLITD_PROPERTY_Y, (union value){{0, COORD_ONE}});
	commit();
	return sprite;
}

static void a_plain_sprite_is_one_small_block(void **state)
{
	uint64_t before = account.used[GOOD_MEMORY];
	add_sprite();
	assert_int_equal(account.used[GOOD_MEMORY] - before, account_block_size(sizeof(struct object)));
	/* With malloc's header and its share of the index and the ids, any more passes 512 bytes. */
	assert_in_range(sizeof(struct object), 0, 472);
}

static void every_kind_gives_back_all_that_it_took(void **state)
{
	for (enum blitd_kind kind = 0; kind < WIRE_KIND_COUNT; kind++) {
		if (!object_impls[kind])
			continue;
		edit_add_object(&edit, kind, "", &fault);
		edit_add_object(&edit, kind, "changing", &fault);
		commit();
		edit_add_object(&edit, kind, "", &fault);
		discard();
	}
}

static void a_property_without_room_is_refused_past_the_limit(void **state)
{
	struct resource *sprite = add_sprite();
	limits.memory = 1;
	size_t filling = 0;
	while (account_charge(&account, 16, &fault))
		filling += 16;
	assert_false(edit_set(sprite, BLITD_PROPERTY_ANGLE, &(union value){{NUMBER_ONE}}, &fault));
	assert_int_equal(fault.error, BLITD_ERROR_LIMIT);
	discard();

	set(sprite, BLITD_PROPERTY_X, (union value){{0, 9 * COORD_ONE}});
	commit();
	assert_int_equal(object_from(sprite)->geometry.x, 9);
	account_refund(&account, filling);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_plain_sprite_is_one_small_block, set_up, tear_down),
		cmocka_unit_test_setup_teardown(every_kind_gives_back_all_that_it_took, set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			a_property_without_room_is_refused_past_the_limit, set_up, tear_down),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
