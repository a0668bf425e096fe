#include "daemon/scene/time/wall_clock.h"

#include <string.h>

#include "daemon/scene/time/clock_face.h"
#include "daemon/scene/tree/changes.h"

/* Of a budget. */
#define READING_COST 16384
/* After a lack of memory, or of a zone that is being installed again. */
#define RETRY_TIME (10 * SECOND)

struct wall_clock {
	struct object *object;
	struct list link; /* in timeline.clocks */
	struct list edit_link; /* in timeline.edited_clocks, or empty */
	struct alarm alarm;
	bool asleep; /* it is hidden, and left to fall behind */
};

static const char *string_of(const struct object *object, enum blitd_property id)
{
	const union slot *value = object_value(object, id);
	return value ? value->string : "";
}

static bool is_clock(const struct object *object)
{
	return *string_of(object, BLITD_PROPERTY_CLOCK);
}

static bool find_face(const struct object *object, struct calendar *calendar,
	struct clock_face *face, int64_t *budget, struct fault *fault)
{
	const char *until = string_of(object, BLITD_PROPERTY_UNTIL);
	*face = (struct clock_face){string_of(object, BLITD_PROPERTY_CLOCK), .counts_down = *until};
	face->zone =
		calendar_find_zone(calendar, string_of(object, BLITD_PROPERTY_ZONE), budget, fault);
	if (!face->zone)
		return false;
	struct date date = {0};
	if (*until && !date_parse(until, &date))
		return FAIL(fault, BLITD_ERROR_INVALID, "until",
			"\"%.80s\" is no date; write one as 2027-01-01, '2027-01-01 18:30' or 2027-01-01T18:30:00Z",
			until);
	face->until = zone_resolve(face->zone, date);
	face->locale = calendar_find_locale(calendar, string_of(object, BLITD_PROPERTY_LOCALE),
		object->resource.account->uid, budget, fault);
	return face->locale;
}

/* Stores its text if that has changed, and finds when it next will. */
static bool update(struct object *object, property_writer *write, int64_t *due, int64_t *budget,
	struct fault *fault)
{
	struct calendar *calendar = object_scene(object)->clock->calendar;
	int64_t now = object_timeline(object)->now;
	struct clock_face face;
	struct clock_reading reading;
	*budget -= READING_COST;
	if (!find_face(object, calendar, &face, budget, fault) ||
		!clock_face_read(&face, calendar_second(calendar, now), &reading, budget, fault))
		return false;
	int limit = object->resource.account->limits->text;
	if (strlen(reading.text) > (size_t)limit)
		return FAIL(fault, BLITD_ERROR_LIMIT, "clock",
			"the clock's text would have %zu bytes; use at most %d, or raise --limit-text",
			strlen(reading.text), limit);
	*due = calendar_time(calendar, now, reading.next);
	return strcmp(reading.text, string_of(object, BLITD_PROPERTY_TEXT)) == 0 ||
		write(
			&object->resource, BLITD_PROPERTY_TEXT, &(union value){.string = reading.text}, fault);
}

static bool write_unsaved(struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault)
{
	struct properties *properties = &resource->properties;
	union value owned = *value;
	if (!properties_reserve(properties, id, resource->account, fault) ||
		!value_own(id, &owned, resource->account, fault))
		return false;
	if (properties_has(properties, id))
		value_release(id, properties_value(properties, id), resource->account);
	properties_put(properties, id, &owned);
	object_mark(object_from(resource), DIRTY_LAYOUT | DIRTY_COST);
	return true;
}

static int64_t ring(struct alarm *alarm)
{
	struct wall_clock *clock = CONTAINER_OF(alarm, struct wall_clock, alarm);
	struct object *object = clock->object;
	struct timeline *timeline = object_timeline(object);
	if (!is_clock(object)) {
		wall_clock_destroy(clock);
		return READING_COST;
	}
	list_remove(&clock->edit_link);
	int64_t budget = 0, due = MIN(timeline->now, SCENE_NEVER - RETRY_TIME) + RETRY_TIME, next;
	struct fault ignored;
	if (update(object, write_unsaved, &next, &budget, &ignored))
		due = next;
	clock->asleep = !object_shown(object);
	alarm_start(&timeline->alarms, alarm, clock->asleep ? SCENE_NEVER : due);
	return -budget;
}

static void wake(struct wall_clock *clock)
{
	struct timeline *timeline = object_timeline(clock->object);
	alarm_start(&timeline->alarms, &clock->alarm, timeline->now);
}

/* The alarm follows whatever becomes of the edit, so discarding has nothing to take back. */
static void list_edited(struct wall_clock *clock)
{
	list_remove(&clock->edit_link);
	list_append(&object_timeline(clock->object)->edited_clocks, &clock->edit_link);
	wake(clock);
}

static struct wall_clock *clock_of(const struct object *object)
{
	return object->timing ? object->timing->clock : NULL;
}

static bool create(struct object *object, struct fault *fault)
{
	struct wall_clock *clock = timing_reserve(object, fault)
		? account_alloc(object->resource.account, sizeof(*clock), fault)
		: NULL;
	if (!clock)
		return false;
	*clock = (struct wall_clock){object, .alarm.ring = ring};
	list_append(&object_timeline(object)->clocks, &clock->link);
	list_init(&clock->edit_link);
	object->timing->clock = clock;
	return true;
}

bool wall_clock_prepare(struct object *object, enum blitd_property id, struct fault *fault)
{
	switch (id) {
	case BLITD_PROPERTY_VISIBLE:
	case BLITD_PROPERTY_OPACITY:
	case BLITD_PROPERTY_PARENT:
		object_timeline(object)->may_reveal = true;
		return true;
	case BLITD_PROPERTY_CLOCK:
	case BLITD_PROPERTY_ZONE:
	case BLITD_PROPERTY_LOCALE:
	case BLITD_PROPERTY_UNTIL:
	case BLITD_PROPERTY_TEXT:
		if (!clock_of(object) && is_clock(object) && !create(object, fault))
			return false;
		if (clock_of(object))
			list_edited(clock_of(object));
		return true;
	default:
		return true;
	}
}

static bool will_show(const struct object *object)
{
	/* A longer chain will be refused. */
	for (int depth = 0; object && depth < BLITD_MAX_DEPTH; depth++) {
		if (!object_word(object, BLITD_PROPERTY_VISIBLE) ||
			!object_word(object, BLITD_PROPERTY_OPACITY))
			return false;
		object = object_pending_parent(object);
	}
	return true;
}

enum work wall_clocks_write(
	struct timeline *timeline, property_writer *write, int64_t *budget, struct fault *fault)
{
	if (timeline->may_reveal) {
		list_for_each (struct wall_clock, clock, &timeline->clocks, link)
			if (clock->asleep && will_show(clock->object))
				list_edited(clock);
	}
	timeline->may_reveal = false;
	while (!list_empty(&timeline->edited_clocks)) {
		if (*budget <= 0)
			return WORK_LEFT;
		struct object *object =
			CONTAINER_OF(list_pop(&timeline->edited_clocks), struct wall_clock, edit_link)->object;
		int64_t due;
		if (is_clock(object) && !object->resource.removed &&
			!update(object, write, &due, budget, fault))
			return WORK_FAILED;
	}
	return WORK_DONE;
}

void wall_clock_review(struct wall_clock *clock)
{
	/* Its ancestors may be hidden for as long as an edit is applied, so the alarm must decide. */
	if (clock->asleep || !object_shown(clock->object))
		wake(clock);
}

void wall_clocks_wake(struct timeline *timeline, bool all)
{
	list_for_each (struct wall_clock, clock, &timeline->clocks, link)
		if (all || clock->asleep)
			wake(clock);
}

void wall_clock_destroy(struct wall_clock *clock)
{
	if (!clock)
		return;
	alarm_stop(&clock->alarm);
	list_remove(&clock->link);
	list_remove(&clock->edit_link);
	clock->object->timing->clock = NULL;
	account_free(clock->object->resource.account, clock, sizeof(*clock));
}
