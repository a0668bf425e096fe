#include "daemon/scene/private.h"
#include "daemon/scene/time/ticker.h"

void timeline_init(struct timeline *timeline)
{
	list_init(&timeline->sleepers);
	list_init(&timeline->edited);
	list_init(&timeline->renewed);
}

void scene_set_time_listener(struct scene *scene, const struct time_listener *listener, void *data)
{
	scene->timeline.listener = listener;
	scene->timeline.data = data;
}

struct timing *timing_reserve(struct scene *scene, struct object *object, struct fault *fault)
{
	if (object->timing)
		return object->timing;
	struct timing *timing = account_alloc(object->resource.account, sizeof(*timing), fault);
	if (!timing)
		return NULL;
	timing->object = object;
	timing->alarm.ring = animations_ring;
	timing->lifetime.alarm.ring = lifetime_ring;
	list_init(&timing->animations);
	list_init(&timing->sleep_link);
	list_init(&timing->waits);
	list_init(&timing->lifetime.renew_link);
	scene->timeline.timings++;
	object->timing = timing;
	return timing;
}

static void end_waits(struct timing *timing)
{
	list_for_each_safe (struct object_wait, wait, &timing->waits, link) {
		list_remove(&wait->link);
		wait->done(wait);
	}
}

void timing_finish(struct scene *scene, struct object *object)
{
	struct timing *timing = object->timing;
	if (!timing)
		return;
	animations_finish(timing);
	lifetime_finish(scene, &timing->lifetime);
	end_waits(timing);
	scene->timeline.timings--;
	account_free(object->resource.account, timing, sizeof(*timing));
	object->timing = NULL;
}

bool object_wait(
	struct scene *scene, struct object *object, struct object_wait *wait, struct fault *fault)
{
	list_init(&wait->link);
	if (!object->resource.live || !object->awaited) {
		wait->done(wait);
		return true;
	}
	if (!timing_reserve(scene, object, fault))
		return false;
	list_append(&object->timing->waits, &wait->link);
	return true;
}

void object_hold_waits(struct object *object)
{
	object->awaited++;
}

void object_release_waits(struct object *object)
{
	if (--object->awaited == 0 && object->timing)
		end_waits(object->timing);
}

static void wake(struct scene *scene, struct timing *timing)
{
	if (!timing || list_empty(&timing->sleep_link))
		return;
	list_remove(&timing->sleep_link);
	alarm_start(scene, &timing->alarm, scene->now);
}

static void tell_descendants(struct scene *scene, const struct object *object)
{
	if (!object->container)
		return;
	list_for_each (struct object, child, &object->container->children, sibling_link) {
		wake(scene, child->timing);
		if (child->kind == BLITD_KIND_CYCLE)
			cycle_review(child);
		if (child->opacity)
			tell_descendants(scene, child);
	}
}

void timing_note_update(struct scene *scene, struct object *object, bool was_visible)
{
	wake(scene, object->timing);
	if (was_visible == (object->opacity != 0))
		return;
	if (scene->timeline.cycles || (!was_visible && !list_empty(&scene->timeline.sleepers)))
		tell_descendants(scene, object);
}

void timing_wake_all(struct scene *scene)
{
	list_for_each_safe (struct timing, timing, &scene->timeline.sleepers, sleep_link)
		wake(scene, timing);
}

void scene_catch_up(struct scene *scene)
{
	timing_wake_all(scene);
	scene_advance(scene, scene->now);
}
