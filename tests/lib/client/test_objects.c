/* Objects, their properties and names, and listing them. */
#include "fixture.h"

static const struct blitd_entry *list(struct blitd *blitd, uint32_t flags)
{
	const struct blitd_entry *first;
	assert_int_equal(blitd_list(blitd, flags, &first), BLITD_OK);
	return first;
}

static const struct blitd_value *value_of(const struct blitd_entry *entry, enum blitd_property key)
{
	const struct blitd_value *value = entry->values;
	while (value && value->property != key)
		value = value->next;
	return value;
}

#define EXPECT_WORDS(entry, key, ...) \
	assert_memory_equal(value_of(entry, key)->words, ((int32_t[4]){__VA_ARGS__}), 16)

static void each_setter_is_listed_as_the_protocol_defines(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *group = blitd_object_create(blitd, "panel", BLITD_KIND_GROUP);
	blitd_set_string(group, BLITD_PROPERTY_OUTPUT, blitd_outputs(blitd)->name);
	struct blitd_object *box = blitd_object_create(blitd, "bar", BLITD_KIND_BOX);
	blitd_set_object(box, BLITD_PROPERTY_PARENT, group);
	blitd_move(box, -1.5, 20);
	blitd_set_length(box, BLITD_PROPERTY_WIDTH, 0.5, -10);
	blitd_set_int(box, BLITD_PROPERTY_Z, -7);
	blitd_set_number(box, BLITD_PROPERTY_OPACITY, 0.25);
	blitd_set_color(box, BLITD_PROPERTY_COLOR, 0x11223344);
	blitd_set_point(box, BLITD_PROPERTY_ANCHOR, 0.5, 1);
	blitd_set_rect(box, BLITD_PROPERTY_CLIP, (struct blitd_rect){1, 2, 3, 4});
	blitd_set_int(box, BLITD_PROPERTY_VISIBLE, 0);
	blitd_unset(box, BLITD_PROPERTY_VISIBLE);
	show(blitd);

	const struct blitd_entry *entry = list(blitd, 0);
	assert_string_equal(value_of(entry, BLITD_PROPERTY_OUTPUT)->text, blitd_outputs(blitd)->name);
	entry = entry->next;
	assert_string_equal(entry->name, "bar");
	assert_int_equal(entry->depth, 1);
	assert_int_equal(entry->bounds.width, WIDTH / 2 - 10);
	assert_string_equal(value_of(entry, BLITD_PROPERTY_PARENT)->text, "panel");
	EXPECT_WORDS(entry, BLITD_PROPERTY_X, 0, -384);
	EXPECT_WORDS(entry, BLITD_PROPERTY_Y, 0, 20 * 256);
	EXPECT_WORDS(entry, BLITD_PROPERTY_WIDTH, 0x8000, -10 * 256);
	EXPECT_WORDS(entry, BLITD_PROPERTY_Z, -7);
	EXPECT_WORDS(entry, BLITD_PROPERTY_OPACITY, 0x4000);
	EXPECT_WORDS(entry, BLITD_PROPERTY_COLOR, 0x11223344);
	EXPECT_WORDS(entry, BLITD_PROPERTY_ANCHOR, 0x8000, 0, 0x10000, 0);
	EXPECT_WORDS(entry, BLITD_PROPERTY_CLIP, 1, 2, 3, 4);
	assert_null(value_of(entry, BLITD_PROPERTY_VISIBLE));

	entry = list(blitd, BLITD_LIST_DEFAULTS)->next;
	EXPECT_WORDS(entry, BLITD_PROPERTY_VISIBLE, 1);
	assert_true(value_of(entry, BLITD_PROPERTY_VISIBLE)->is_default);
	EXPECT_WORDS(entry, BLITD_PROPERTY_Z, -7);
	assert_false(value_of(entry, BLITD_PROPERTY_Z)->is_default);
	assert_null(value_of(entry, BLITD_PROPERTY_HEIGHT));
	assert_null(value_of(entry, BLITD_PROPERTY_CROP));
	for (const struct blitd_value *value = entry->values; value->next; value = value->next)
		assert_true(value->property < value->next->property);

	blitd_set_point_lengths(box, BLITD_PROPERTY_ANCHOR, 0.5, -3, 0, 4);
	blitd_set_string(group, BLITD_PROPERTY_OUTPUT, NULL);
	show(blitd);
	entry = list(blitd, 0);
	assert_null(value_of(entry, BLITD_PROPERTY_OUTPUT));
	EXPECT_WORDS(entry->next, BLITD_PROPERTY_ANCHOR, 0x8000, -3 * 256, 0, 4 * 256);
}

static void kept_things_are_found_by_a_later_connection(void **state)
{
	struct blitd *blitd = blitd_connect(NULL, NULL, 0);
	struct blitd_object *sprite;
	struct blitd_surface *screen = blitd_screen(blitd, "sign", NULL, &sprite);
	blitd_set_int(sprite, BLITD_PROPERTY_KEEP, BLITD_KEEP_RESTART);
	blitd_set_int(blitd_as_object(screen), BLITD_PROPERTY_KEEP, BLITD_KEEP_RESTART);
	show(blitd);
	blitd_disconnect(blitd);

	blitd = ((struct fixture *)*state)->blitd;
	screen = blitd_surface_find(blitd, "sign");
	blitd_draw_pixel(blitd_surface_canvas(screen), BLITD_PAINT(0xffabcdef), 0, 0);
	blitd_move(blitd_object_find(blitd, "sign"), 5, 6);
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	assert_int_equal(rgb_at(&pixels, 5, 6), 0xabcdef);

	blitd_surface_remove(screen);
	show(blitd);
	assert_int_equal(list(blitd, 0)->kind, BLITD_KIND_SPRITE);
	assert_null(list(blitd, 0)->next);
	blitd_remove_matching(blitd, "s*");
	show(blitd);
	assert_null(list(blitd, 0));
}

static void a_listing_may_span_many_packets(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	for (int z = 0; z < 3000; z++)
		blitd_set_int(blitd_object_create(blitd, NULL, BLITD_KIND_GROUP), BLITD_PROPERTY_Z, z);
	show(blitd);
	int z = 0;
	for (const struct blitd_entry *entry = list(blitd, BLITD_LIST_DEFAULTS); entry;
		entry = entry->next)
		assert_int_equal(value_of(entry, BLITD_PROPERTY_Z)->words[0], z++);
	assert_int_equal(z, 3000);
}

static void a_handle_of_another_connection_is_refused(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd *other = blitd_connect(NULL, NULL, 0);
	struct blitd_canvas *canvas = blitd_surface_canvas(blitd_screen(blitd, NULL, NULL, NULL));
	blitd_draw_blit(canvas, blitd_screen(other, NULL, NULL, NULL), 0, 0, NULL);
	expect_text(show_refused(blitd, BLITD_ERROR_INVALID)->message, "another connection");
	blitd_disconnect(other);
}

static void events_have_the_handle_of_a_found_object(void **state)
{
	struct fixture *fixture = *state;
	struct blitd *maker = blitd_connect(fixture->socket, NULL, 0), *blitd = fixture->blitd;
	struct blitd_object *made = blitd_object_create(maker, "pad", BLITD_KIND_BOX);
	blitd_set_int(made, BLITD_PROPERTY_INPUT, BLITD_INPUT_TOUCH);
	blitd_set_int(made, BLITD_PROPERTY_KEEP, BLITD_KEEP_RESTART);
	blitd_listen(maker, true);
	show(maker);

	blitd_object_create(blitd, "other", BLITD_KIND_GROUP);
	blitd_surface_create(blitd, "pad", 1, 1, BLITD_FORMAT_A8);
	struct blitd_object *found = blitd_object_find(blitd, "pad");
	blitd_listen(blitd, true);
	show(blitd);
	const struct blitd_input_event down = {BLITD_ACTION_DOWN, .contact = 1};
	assert_int_equal(blitd_inject(blitd, &down), BLITD_OK);
	assert_ptr_equal(blitd_next_event(blitd, -1)->object, found);
	assert_ptr_equal(blitd_next_event(maker, -1)->object, made);

	/* Another object of that name is not the one that was found. */
	blitd_object_remove(made);
	made = blitd_object_create(maker, "pad", BLITD_KIND_BOX);
	blitd_set_int(made, BLITD_PROPERTY_KEEP, BLITD_KEEP_RESTART);
	blitd_set_time(made, BLITD_PROPERTY_TTL, 1);
	show(maker);
	assert_int_equal(blitd_step(blitd, 1), BLITD_OK);
	const struct blitd_event *event;
	do
		event = blitd_next_event(blitd, -1);
	while (event->type == BLITD_EVENT_INPUT);
	assert_int_equal(event->type, BLITD_EVENT_EXPIRED);
	assert_string_equal(event->name, "pad");
	assert_null(event->object);
	blitd_disconnect(maker);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(each_setter_is_listed_as_the_protocol_defines),
		WITH_DAEMON(kept_things_are_found_by_a_later_connection),
		WITH_DAEMON(a_listing_may_span_many_packets),
		WITH_DAEMON(a_handle_of_another_connection_is_refused),
		WITH_DAEMON(events_have_the_handle_of_a_found_object),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
