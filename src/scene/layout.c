/* Brings what is painted of an object in line with its site and its kind. */
#include <string.h>

#include "scene/private.h"

const struct object_impl *const object_impls[WIRE_KIND_COUNT] = {
	[BLITD_KIND_SPRITE] = &sprite_impl,
	[BLITD_KIND_BOX] = &box_impl,
	[BLITD_KIND_GROUP] = &group_impl,
	[BLITD_KIND_CYCLE] = &cycle_impl,
	[BLITD_KIND_TEXT] = &text_impl,
	[BLITD_KIND_SCROLL] = &scroll_impl,
	[BLITD_KIND_LAYER] = &layer_impl,
	[BLITD_KIND_DRAWING] = &drawing_impl,
	[BLITD_KIND_FADE] = &fade_impl,
	[BLITD_KIND_MODE7] = &mode7_impl,
};

bool scene_frame_for(const struct scene *scene, const struct object *object, struct frame *frame)
{
	const union slot *output = object_value(object, BLITD_PROPERTY_OUTPUT);
	const struct scene_view *view = output ? scene_find_view(scene, output->string) : NULL;
	*frame = (struct frame){.area = view ? view->area : scene->views[0].area, .scale = SCALE_ONE};
	return view || !output;
}

bool object_frame(const struct scene *scene, const struct object *object, struct frame *frame)
{
	if (object->parent == &scene->root)
		return scene_frame_for(scene, object, frame);
	*frame = object->parent->container->frame;
	return true;
}

static void take_kind(struct object *object)
{
	const struct object_impl *impl = object_wanted_impl(object);
	if (object->impl == impl)
		return;
	if (object->impl && object->impl->finish)
		object->impl->finish(object);
	memset(&object->state, 0, sizeof(object->state));
	object->impl = impl;
}

static void update_children(
	struct scene *scene, struct object *object, const struct site *site, bool all)
{
	struct container *container = object->container;
	all |= memcmp(&container->frame, &site->inner, sizeof(site->inner)) != 0;
	container->frame = site->inner;
	object->opacity = 0; /* its own damage, before and after, covers theirs */
	list_for_each_safe (struct object, child, &container->children, sibling_link) {
		if (!all && !(child->impl && child->impl->tracks_parent))
			break;
		object_update(scene, child);
	}
}

void object_update(struct scene *scene, struct object *object)
{
	object->resource.touched &= ~TOUCH_UPDATE;
	bool was_visible = object->opacity;
	object_damage(scene, object);
	const struct object_impl *old_impl = object->impl;
	take_kind(object);
	const struct object_impl *impl = object->impl;

	struct frame outer;
	bool has_frame = object_frame(scene, object, &outer);
	struct site site;
	object_locate(object, &outer, &site);
	object->x = site.x - site.scroll_x;
	object->y = site.y - site.scroll_y;
	object->scroll_x = site.scroll_x;
	object->scroll_y = site.scroll_y;
	object->size = site.size;
	object->clip = site.clip;
	/* Flipping the sign bit makes z sort as an unsigned number. */
	object->node.order =
		(uint64_t)((uint32_t)site.z ^ 0x80000000) << 32 | (uint32_t)object->node.order;
	if (impl != old_impl)
		object_list_among_siblings(object);

	struct shape shape = impl->update ? impl->update(scene, object, &site) : (struct shape){0};
	object->painted = rect_intersect(shape.bounds, object->clip);
	object->opaque = shape.opaque;
	object_follow_input(scene, object, object_word(object, BLITD_PROPERTY_INPUT));
	if (object->container)
		update_children(scene, object, &site, impl != old_impl || impl->moves_children);
	bool visible = has_frame && site.visible && !lifetime_hides(object);
	object->opacity = visible ? object_word(object, BLITD_PROPERTY_OPACITY) : 0;
	timing_note_update(scene, object, was_visible);
	object_refile(object);
	object_damage(scene, object);
}

void object_shift(struct scene *scene, struct object *object)
{
	struct frame outer;
	object_frame(scene, object, &outer);
	int32_t x, y;
	if (!object->impl->placeless || object->container || !object_relocate(object, &outer, &x, &y)) {
		object_update(scene, object);
		return;
	}
	object->resource.touched &= ~TOUCH_PLACE;
	object_damage(scene, object);
	object->x = x;
	object->y = y;
	timing_note_update(scene, object, object->opacity);
	object_refile(object);
	object_damage(scene, object);
}
