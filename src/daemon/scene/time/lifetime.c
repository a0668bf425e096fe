/* Time to live, and the fallbacks that stand in for what has expired. */
#include "daemon/scene/edit/edit.h"
#include "daemon/scene/private.h"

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
static void claim(struct scene *scene, struct object *fallback, bool expired, int change)
{
	if (!fallback || !fallback->timing)
		return;
	bool was_hidden = lifetime_hides(fallback);
	fallback->timing->lifetime.named += (uint32_t)change;
	fallback->timing->lifetime.needed += expired ? (uint32_t)change : 0;
	if (lifetime_hides(fallback) != was_hidden)
		edit_mark_dirty(scene, &fallback->resource, DIRTY_LOOK);
}

static void set_state(
	struct scene *scene, struct lifetime *lifetime, struct object *fallback, bool expired)
{
	/* In before out, so that a fallback whose state stays is never touched. */
	claim(scene, fallback, expired, 1);
	claim(scene, lifetime->fallback, lifetime->expired, -1);
	if (fallback)
		resource_ref(&fallback->resource);
	if (lifetime->fallback)
		resource_unref(&lifetime->fallback->resource);
	if (expired != lifetime->expired)
		edit_mark_dirty(scene, &owner_of(lifetime)->resource, DIRTY_LOOK);
	lifetime->fallback = fallback;
	lifetime->expired = expired;
}

bool lifetime_prepare(
	struct scene *scene, struct object *object, enum blitd_property id, struct fault *fault)
{
	if ((id != BLITD_PROPERTY_TTL && id != BLITD_PROPERTY_FALLBACK) || !object_value(object, id))
		return true;
	struct object *fallback =
		id == BLITD_PROPERTY_FALLBACK ? object_other(object, BLITD_PROPERTY_FALLBACK) : NULL;
	if (fallback == object)
		return FAIL(fault, BLITD_ERROR_INVALID, "fallback",
			"\"%s\" would be its own fallback; name another object",
			resource_name(&object->resource));
	return timing_reserve(scene, object, fault) &&
		(!fallback || timing_reserve(scene, fallback, fault));
}

void lifetime_renew(struct scene *scene, const struct object *object)
{
	if (!scene->timeline.timings)
		return;
	/* A longer chain is refused by edit_check(). */
	for (int depth = 0; object && depth < BLITD_MAX_DEPTH; depth++) {
		if (object->timing && list_empty(&object->timing->lifetime.renew_link))
			list_append(&scene->timeline.renewed, &object->timing->lifetime.renew_link);
		object = object_wanted_parent(object);
	}
}

void edit_renew_users(struct scene *scene, const struct surface *surface)
{
	list_for_each (struct surface_use, use, &surface->uses, link)
		lifetime_renew(scene, use->object);
}

void lifetimes_apply(struct scene *scene)
{
	list_for_each_safe (struct lifetime, lifetime, &scene->timeline.renewed, renew_link) {
		list_remove(&lifetime->renew_link);
		struct object *object = owner_of(lifetime);
		set_state(scene, lifetime, object_other(object, BLITD_PROPERTY_FALLBACK), false);
		const union slot *ttl = object_value(object, BLITD_PROPERTY_TTL);
		bool ends = ttl && ttl->time < SCENE_NEVER - scene->now;
		alarm_start(scene, &lifetime->alarm, ends ? scene->now + ttl->time : SCENE_NEVER);
		if (ttl)
			resource_note_change(scene, &object->resource);
	}
}

void lifetimes_undo(struct scene *scene)
{
	list_for_each_safe (struct lifetime, lifetime, &scene->timeline.renewed, renew_link)
		list_remove(&lifetime->renew_link);
}

void lifetime_ring(struct scene *scene, struct alarm *alarm)
{
	struct lifetime *lifetime = CONTAINER_OF(alarm, struct lifetime, alarm);
	struct object *object = owner_of(lifetime);
	scene->timeline.listener->expired(scene->timeline.data, object, alarm->due);
	resource_note_change(scene, &object->resource);
	if (object_word(object, BLITD_PROPERTY_EXPIRE) == BLITD_EXPIRE_REMOVE)
		edit_remove(scene, &object->resource);
	else
		set_state(scene, lifetime, lifetime->fallback, true);
}

int64_t object_deadline(const struct object *object)
{
	return object_value(object, BLITD_PROPERTY_TTL) ? object->timing->lifetime.alarm.due
													: SCENE_NEVER;
}

void object_set_deadline(struct scene *scene, struct object *object, int64_t deadline)
{
	if (object_value(object, BLITD_PROPERTY_TTL))
		alarm_start(scene, &object->timing->lifetime.alarm, deadline);
}

void lifetime_finish(struct scene *scene, struct lifetime *lifetime)
{
	set_state(scene, lifetime, NULL, lifetime->expired);
	alarm_stop(&lifetime->alarm);
	list_remove(&lifetime->renew_link);
}
