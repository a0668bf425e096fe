#include "daemon/scene/time/lifetime.h"

#include "daemon/scene/tree/changes.h"

#define EXPIRY_COST 1024

static struct object *owner_of(const struct lifetime *lifetime)
{
	return CONTAINER_OF(lifetime, struct timing, lifetime)->object;
}

bool lifetime_hides(const struct object *object)
{
	const struct lifetime *lifetime = object->timing ? &object->timing->lifetime : NULL;
	return lifetime && (lifetime->expired || (lifetime->named && !lifetime->needed));
}

/* Counts a claim on a fallback in, or with -1 out. */
static void claim(struct object *fallback, bool expired, int change)
{
	if (!fallback || !fallback->timing)
		return;
	bool was_hidden = lifetime_hides(fallback);
	fallback->timing->lifetime.named += (uint32_t)change;
	fallback->timing->lifetime.needed += expired ? (uint32_t)change : 0;
	if (lifetime_hides(fallback) != was_hidden)
		object_mark(fallback, DIRTY_PAINT);
}

static void set_state(struct lifetime *lifetime, struct object *fallback, bool expired)
{
	/* In before out, so that a fallback whose state stays is never touched. */
	claim(fallback, expired, 1);
	claim(lifetime->fallback, lifetime->expired, -1);
	if (fallback)
		resource_ref(&fallback->resource);
	if (lifetime->fallback)
		resource_unref(&lifetime->fallback->resource);
	if (expired != lifetime->expired)
		object_mark(owner_of(lifetime), DIRTY_PAINT);
	lifetime->fallback = fallback;
	lifetime->expired = expired;
}

bool lifetime_prepare(struct object *object, enum blitd_property id, struct fault *fault)
{
	if ((id != BLITD_PROPERTY_TTL && id != BLITD_PROPERTY_FALLBACK) || !object_value(object, id))
		return true;
	struct object *fallback =
		id == BLITD_PROPERTY_FALLBACK ? object_other(object, BLITD_PROPERTY_FALLBACK) : NULL;
	if (fallback == object)
		return FAIL(fault, BLITD_ERROR_INVALID, "fallback",
			"\"%s\" would be its own fallback; name another object",
			resource_name(&object->resource));
	return timing_reserve(object, fault) && (!fallback || timing_reserve(fallback, fault));
}

static void list_renewal(struct timing *timing)
{
	if (!timing || !list_empty(&timing->lifetime.renew_link))
		return;
	list_append(&object_timeline(timing->object)->renewed, &timing->lifetime.renew_link);
	if (object_value(timing->object, BLITD_PROPERTY_TTL))
		resource_note_change(&timing->object->resource);
}

void lifetime_renew(const struct object *object)
{
	if (!object_timeline(object)->timings)
		return;
	/* A longer chain will be refused. */
	for (int depth = 0; object && depth < BLITD_MAX_DEPTH; depth++) {
		list_renewal(object->timing);
		object = object_pending_parent(object);
	}
}

void lifetime_end(const struct object *object)
{
	list_renewal(object->timing);
}

static void renew(struct lifetime *lifetime)
{
	struct object *object = owner_of(lifetime);
	bool stays = !object->resource.removed;
	set_state(lifetime, stays ? object_other(object, BLITD_PROPERTY_FALLBACK) : NULL, false);
	const union slot *ttl = object_value(object, BLITD_PROPERTY_TTL);
	int64_t now = scene_now(object_scene(object));
	alarm_start(&object_timeline(object)->alarms, &lifetime->alarm,
		ttl && ttl->time < SCENE_NEVER - now ? now + ttl->time : SCENE_NEVER);
}

void lifetimes_end_edit(struct timeline *timeline, bool applied)
{
	while (!list_empty(&timeline->renewed)) {
		struct list *link = list_pop(&timeline->renewed);
		if (applied)
			renew(CONTAINER_OF(link, struct lifetime, renew_link));
	}
}

int64_t lifetime_ring(struct alarm *alarm)
{
	struct lifetime *lifetime = CONTAINER_OF(alarm, struct lifetime, alarm);
	struct object *object = owner_of(lifetime);
	const struct scene_clock *clock = object_scene(object)->clock;
	size_t told = clock->listener->expired(clock->listener_data, object, alarm->due);
	resource_note_change(&object->resource);
	if (object_word(object, BLITD_PROPERTY_EXPIRE) == BLITD_EXPIRE_REMOVE)
		object_remove(object);
	else
		set_state(lifetime, lifetime->fallback, true);
	return (int64_t)told * TELLING_COST + EXPIRY_COST;
}

int64_t object_deadline(const struct object *object)
{
	return object_value(object, BLITD_PROPERTY_TTL) ? object->timing->lifetime.alarm.due
													: SCENE_NEVER;
}

void object_set_deadline(struct object *object, int64_t deadline)
{
	if (object_value(object, BLITD_PROPERTY_TTL))
		alarm_start(&object_timeline(object)->alarms, &object->timing->lifetime.alarm, deadline);
}

void lifetime_finish(struct lifetime *lifetime)
{
	assert(!lifetime->fallback && list_empty(&lifetime->renew_link));
	alarm_stop(&lifetime->alarm);
}
