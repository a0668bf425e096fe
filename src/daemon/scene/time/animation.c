/*
 * An animation writes its property in place, so nothing else in the scene need know of it. While it
 * cannot be seen it sleeps until its end, and the property falls behind until something wakes it.
 */
#include "daemon/scene/time/animation.h"

#include <string.h>

#include "daemon/scene/edit/edit.h"
#include "daemon/scene/private.h"
#include "daemon/scene/time/ticker.h"

struct animation {
	struct list link; /* in timing.animations */
	struct list edit_link; /* in timeline.edited, if the open edit starts or stops it */
	struct object *object;
	uint32_t tag;
	bool running;
	struct motion motion;
	struct motion_step steps[];
};

static size_t animation_size(const struct motion *motion)
{
	return sizeof(struct animation) + motion->step_count * sizeof(struct motion_step);
}

static void animation_destroy(struct animation *animation)
{
	struct object *object = animation->object;
	if (animation->running && motion_end(&animation->motion) != SCENE_NEVER)
		object_release_waits(object);
	list_remove(&animation->link);
	list_remove(&animation->edit_link);
	account_free(object->resource.account, animation, animation_size(&animation->motion));
}

static struct length present_side(const struct scene *scene, const struct object *object, bool wide)
{
	struct parent_box outer = object_wanted_parent_box(scene, object);
	struct geometry geometry;
	object_locate(object, &outer, &geometry);
	int64_t side =
		(int64_t)(wide ? geometry.size.width : geometry.size.height) * COORD_ONE * NUMBER_ONE;
	side /= MAX(wide ? geometry.scale.x : geometry.scale.y, 1);
	return (struct length){.offset = (int32_t)MIN(side, INT32_MAX)};
}

static bool find_start(const struct scene *scene, const struct object *object,
	enum blitd_property id, union value *value, struct fault *fault)
{
	if (object->timing) {
		list_for_each (struct animation, animation, &object->timing->animations, link) {
			bool stopped = !list_empty(&animation->edit_link);
			if (animation->motion.property == id && !stopped) {
				motion_sample(&animation->motion, scene->now, value);
				return true;
			}
		}
	}
	const struct wire_property *property = &wire_properties[id];
	*value = properties_value(&object->resource.properties, id);
	bool is_side = id == BLITD_PROPERTY_WIDTH || id == BLITD_PROPERTY_HEIGHT;
	if (object_value(object, id))
		return true;
	if (is_side && object_wanted_depth(object) <= BLITD_MAX_DEPTH)
		value->length = present_side(scene, object, id == BLITD_PROPERTY_WIDTH);
	else if (!property->has_default)
		return FAIL(fault, BLITD_ERROR_INVALID, property->key,
			"%s is unset, so its animation has no start; set it first", property->key);
	return true;
}

bool edit_animate(struct scene *scene, struct resource *resource, const struct motion *motion,
	uint32_t tag, struct fault *fault)
{
	enum blitd_property id = motion->property;
	struct object *object = object_from(resource);
	union value from;
	if (!edit_check_target(resource, id, fault) || !find_start(scene, object, id, &from, fault) ||
		!edit_store(scene, resource, id, &from, fault) || !timing_reserve(scene, object, fault))
		return false;
	struct animation *animation = account_alloc(resource->account, animation_size(motion), fault);
	if (!animation)
		return false;
	*animation = (struct animation){.object = object, .tag = tag, .motion = *motion};
	animation->motion.from = from;
	animation->motion.start += scene->now;
	if (motion->steps)
		animation->motion.steps =
			memcpy(animation->steps, motion->steps, motion->step_count * sizeof(*motion->steps));
	edit_mark_dirty(scene, resource, DIRTY_COST);
	animations_stop(scene, object, id);
	list_append(&object->timing->animations, &animation->link);
	/* Starts come before stops, so that a wait lasts through a takeover. */
	list_append(scene->timeline.edited.next, &animation->edit_link);
	return true;
}

void animations_stop(struct scene *scene, const struct object *object, enum blitd_property id)
{
	if (!object->timing)
		return;
	list_for_each_safe (struct animation, animation, &object->timing->animations, link) {
		if (id != WIRE_PROPERTY_COUNT && id != animation->motion.property)
			continue;
		if (!animation->running)
			animation_destroy(animation);
		else if (list_empty(&animation->edit_link))
			list_append(&scene->timeline.edited, &animation->edit_link);
		edit_mark_dirty(scene, &object->timing->object->resource, DIRTY_COST);
	}
}

void animations_apply(struct scene *scene)
{
	list_for_each_safe (struct animation, animation, &scene->timeline.edited, edit_link) {
		alarm_start(scene, &animation->object->timing->alarm, scene->now);
		resource_note_change(scene, &animation->object->resource);
		if (animation->running) {
			animation_destroy(animation);
			continue;
		}
		list_remove(&animation->edit_link);
		animation->running = true;
		if (motion_end(&animation->motion) != SCENE_NEVER)
			object_hold_waits(animation->object);
	}
}

void animations_undo(struct scene *scene)
{
	list_for_each_safe (struct animation, animation, &scene->timeline.edited, edit_link) {
		list_remove(&animation->edit_link);
		if (!animation->running)
			animation_destroy(animation);
	}
}

void animations_finish(struct timing *timing)
{
	list_for_each_safe (struct animation, animation, &timing->animations, link)
		animation_destroy(animation);
	alarm_stop(&timing->alarm);
	list_remove(&timing->sleep_link);
}

void object_visit_motions(const struct object *object, motion_visitor *visit, void *data)
{
	if (object->timing) {
		list_for_each (struct animation, animation, &object->timing->animations, link)
			if (!animation->running || list_empty(&animation->edit_link))
				visit(data, &animation->motion);
	}
}

static bool same_place(const struct geometry *a, const struct geometry *b)
{
	return a->x == b->x && a->y == b->y && a->z == b->z && a->visible == b->visible &&
		a->size.width == b->size.width && a->size.height == b->size.height &&
		scale_equal(a->scale, b->scale);
}

/* Takes a new opacity without an update, if every pixel stays as it is. */
static bool fade_unseen(struct object *object, int32_t opacity)
{
	if (!object->opacity || !opacity ||
		number_to_alpha(opacity) != number_to_alpha(object->opacity))
		return false;
	object->opacity = opacity;
	return true;
}

/* Most frames of a slow animation move it by less than a pixel or a shade, and damage nothing. */
static void write_value(
	struct scene *scene, struct object *object, enum blitd_property id, const union value *value)
{
	struct properties *properties = &object->resource.properties;
	union value stored = properties_value(properties, id);
	if (value_equal(id, &stored, value))
		return;
	bool unseen = id == BLITD_PROPERTY_OPACITY && fade_unseen(object, value->word[0]);
	bool moves = id == BLITD_PROPERTY_X || id == BLITD_PROPERTY_Y;
	bool places = moves || id == BLITD_PROPERTY_WIDTH || id == BLITD_PROPERTY_HEIGHT;
	if (places && !(object->resource.dirty & DIRTY_UPDATE)) {
		struct geometry before, after;
		object_find_geometry(scene, object, &before);
		properties_put(properties, id, value);
		object_find_geometry(scene, object, &after);
		unseen = same_place(&before, &after) &&
			(!object->container || parent_box_equal(&before.inner, &after.inner));
	}
	properties_put(properties, id, value);
	if (!unseen)
		edit_mark_dirty(scene, &object->resource, moves ? DIRTY_PLACE : DIRTY_LOOK);
}

/* Not its own `opacity` field: one that has faded out or been culled may be on its way back. */
static bool could_show(const struct scene *scene, const struct object *object)
{
	struct parent_box frame;
	return object_word(object, BLITD_PROPERTY_VISIBLE) && !lifetime_hides(object) &&
		object_shown(object->parent) && object_parent_box(scene, object, &frame);
}

void animations_ring(struct scene *scene, struct alarm *alarm)
{
	struct timing *timing = CONTAINER_OF(alarm, struct timing, alarm);
	struct timeline *timeline = &scene->timeline;
	struct object *object = timing->object;
	bool shows = could_show(scene, object), behind = false;
	bool clear = !object_word(object, BLITD_PROPERTY_OPACITY);
	int64_t due = SCENE_NEVER;
	list_for_each_safe (struct animation, animation, &timing->animations, link) {
		enum blitd_property id = animation->motion.property;
		union value value;
		int64_t next = motion_sample(&animation->motion, scene->now, &value);
		int64_t end = motion_end(&animation->motion);
		write_value(scene, object, id, &value);
		if (end <= scene->now) {
			timeline->listener->finished(timeline->data, object, id, animation->tag, end);
			resource_note_change(scene, &object->resource);
			animation_destroy(animation);
		} else if (shows && (!clear || id == BLITD_PROPERTY_OPACITY)) {
			due = MIN(due, next);
		} else {
			due = MIN(due, end);
			behind = true;
		}
	}
	list_remove(&timing->sleep_link);
	if (behind)
		list_append(&timeline->sleepers, &timing->sleep_link);
	alarm_start(scene, alarm, due);
}
