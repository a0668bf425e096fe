/* Animations, sequences, lifetimes and their events. */
#include "fixture.h"

#define SECOND BLITD_SECONDS(1)

static void step(struct blitd *blitd, double seconds)
{
	assert_int_equal(blitd_step(blitd, BLITD_SECONDS(seconds)), BLITD_OK);
}

/* Of the first object. */
static const int32_t *words_of(struct blitd *blitd, enum blitd_property property)
{
	const struct blitd_entry *entry;
	assert_int_equal(blitd_list(blitd, BLITD_LIST_DEFAULTS, &entry), BLITD_OK);
	const struct blitd_value *value = entry->values;
	while (value->property != property)
		value = value->next;
	return value->words;
}

static const struct blitd_event *expect_event(
	struct blitd *blitd, enum blitd_event_type type, const char *name)
{
	const struct blitd_event *event = blitd_next_event(blitd, 5000);
	assert_non_null(event);
	assert_int_equal(event->type, type);
	assert_string_equal(event->name, name);
	return event;
}

static void each_type_is_half_way_at_half_time(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const struct blitd_animation *second = BLITD_ANIMATION(.duration = SECOND);
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_set_rect(box, BLITD_PROPERTY_CLIP, (struct blitd_rect){0, 0, 20, 40});
	blitd_animate_rect(box, BLITD_PROPERTY_CLIP, (struct blitd_rect){2, 4, 40, 80}, second);
	blitd_set_color(box, BLITD_PROPERTY_COLOR, 0xff000000);
	blitd_animate_color(box, BLITD_PROPERTY_COLOR, 0xff204060, second);
	blitd_animate_int(box, BLITD_PROPERTY_Z, 10, second);
	blitd_animate_number(box, BLITD_PROPERTY_RADIUS, 3, second);
	blitd_animate_length(box, BLITD_PROPERTY_X, 0.5, -8, second);
	blitd_animate_raw(box, BLITD_PROPERTY_STROKE, &(int32_t){0x40000}, 4, second);
	show(blitd);
	step(blitd, 0.5);
	assert_memory_equal(words_of(blitd, BLITD_PROPERTY_CLIP), ((int32_t[]){1, 2, 30, 60}), 16);
	assert_int_equal((uint32_t)*words_of(blitd, BLITD_PROPERTY_COLOR), 0xff102030);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_Z), 5);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_RADIUS), 0x18000);
	assert_memory_equal(words_of(blitd, BLITD_PROPERTY_X), ((int32_t[]){0x4000, -0x400}), 8);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_STROKE), 0x20000);
}

static void every_option_reaches_the_daemon(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *box = blitd_object_create(blitd, "box", BLITD_KIND_BOX);
	blitd_animate_int(box, BLITD_PROPERTY_Z, 640,
		BLITD_ANIMATION(.duration = SECOND, .delay = SECOND, .ease = BLITD_EASE_IN, .passes = 2,
			.ping_pong = true));
	show(blitd);
	step(blitd, 1.5);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_Z), 640 / 8);
	step(blitd, 1.25);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_Z), 640 / 64);
	assert_null(blitd_next_event(blitd, 0));
	step(blitd, 0.25);
	const struct blitd_event *event = expect_event(blitd, BLITD_EVENT_FINISHED, "box");
	assert_ptr_equal(event->object, box);
	assert_int_equal(event->property, BLITD_PROPERTY_Z);
}

static void an_endless_sequence_is_not_waited_for(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	const struct blitd_keyframe steps[] = {{7, SECOND}, {-3, 5 * SECOND}};
	blitd_sequence(box, BLITD_PROPERTY_Z, steps, 2, BLITD_ANIMATION(.passes = BLITD_FOREVER));
	show(blitd);
	assert_int_equal(blitd_wait_object(box), BLITD_OK);
	step(blitd, 60.5);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_Z), 7);
	step(blitd, 5);
	assert_int_equal(*words_of(blitd, BLITD_PROPERTY_Z), -3);
	assert_int_equal(
		blitd_wait_object(blitd_object_create(blitd, NULL, BLITD_KIND_BOX)), BLITD_REFUSED);
}

static void waiting_ends_with_the_animation(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_animate_length(box, BLITD_PROPERTY_X, 0, 100, BLITD_ANIMATION(.duration = SECOND / 5));
	blitd_commit(blitd, 0);
	assert_int_equal(blitd_wait_object(box), BLITD_OK);
	assert_int_equal(words_of(blitd, BLITD_PROPERTY_X)[1], 100 * 256);
	const struct blitd_status *status;
	assert_int_equal(blitd_status(blitd, &status), BLITD_OK);
	assert_true(status->compose_time > 0);
}

static void a_listener_hears_of_kept_objects_by_name(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd *feeder = blitd_connect(NULL, NULL, 0);
	struct blitd_object *box = blitd_object_create(feeder, "figure", BLITD_KIND_BOX);
	blitd_set_int(box, BLITD_PROPERTY_KEEP, BLITD_KEEP_RESTART);
	blitd_set_time(box, BLITD_PROPERTY_TTL, 5 * SECOND);
	show(feeder);
	blitd_disconnect(feeder);
	blitd_listen(blitd, true);
	step(blitd, 4.9);
	assert_null(blitd_next_event(blitd, 0));
	step(blitd, 0.1);
	assert_null(expect_event(blitd, BLITD_EVENT_EXPIRED, "figure")->object);
}

/* The event is queued in the library if this connection steps, and on its way if another does. */
static void a_late_event_never_has_another_objects_handle(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd *steppers[] = {blitd, blitd_connect(NULL, NULL, 0)};
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	for (int round = 0; round < 3; round++) {
		blitd_animate_int(box, BLITD_PROPERTY_Z, 1, BLITD_ANIMATION(.duration = SECOND));
		show(blitd);
		step(steppers[round % 2], 1);
		if (round == 2)
			break;
		blitd_object_release(box);
		blitd_commit(blitd, 0);
		box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
		assert_null(expect_event(blitd, BLITD_EVENT_FINISHED, "")->object);
	}
	assert_ptr_equal(expect_event(blitd, BLITD_EVENT_FINISHED, "")->object, box);
	blitd_disconnect(steppers[1]);
}

static void what_cannot_animate_is_refused_by_name(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const struct blitd_animation *second = BLITD_ANIMATION(.duration = SECOND);
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	show(blitd);
	blitd_animate_int(box, BLITD_PROPERTY_VISIBLE, 0, second);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_INVALID)->field, "visible");
	blitd_animate_number(box, BLITD_PROPERTY_COLOR, 1, second);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_INVALID)->field, "color");
	blitd_animate_color(blitd_output_find(blitd, NULL), BLITD_PROPERTY_BACKGROUND, 0, second);
	expect_text(show_refused(blitd, BLITD_ERROR_INVALID)->message, "output");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(each_type_is_half_way_at_half_time),
		WITH_DAEMON(every_option_reaches_the_daemon),
		WITH_DAEMON(an_endless_sequence_is_not_waited_for),
		WITH_REAL_CLOCK(waiting_ends_with_the_animation),
		WITH_DAEMON(a_listener_hears_of_kept_objects_by_name),
		WITH_DAEMON(a_late_event_never_has_another_objects_handle),
		WITH_DAEMON(what_cannot_animate_is_refused_by_name),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
