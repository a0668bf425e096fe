/* Brings what is painted of an object in line with its site and its kind. */
#include "daemon/scene/private.h"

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
	*frame = object->parent->annex->container->frame;
	return true;
}

struct frame object_wanted_frame(const struct scene *scene, const struct object *object)
{
	const struct object *parent = object_wanted_parent(object);
	struct site site;
	if (parent) {
		struct frame outer = object_wanted_frame(scene, parent);
		object_locate(parent, &outer, &site);
	} else {
		scene_frame_for(scene, object, &site.inner);
	}
	return site.inner;
}

void object_find_site(const struct scene *scene, const struct object *object, struct site *site)
{
	struct frame outer;
	object_frame(scene, object, &outer);
	object_locate(object, &outer, site);
}

static void update_children(
	struct scene *scene, struct object *object, const struct site *site, bool all)
{
	struct container *container = object->annex->container;
	all |= !frame_equal(&container->frame, &site->inner);
	container->frame = site->inner;
	object->opacity = 0; /* its own damage, before and after, covers theirs */
	list_for_each_safe (struct object, child, &container->children, sibling_link) {
		if (!all && !object_tracks_parent(child))
			break;
		object_update(scene, child);
	}
}

void object_update(struct scene *scene, struct object *object)
{
	object->resource.touched &= ~TOUCH_UPDATE;
	bool was_visible = object->opacity;
	object_damage(scene, object);
	bool new_kind = object->kind != object->resource.kind;
	if (new_kind) {
		object_drop_kind(object);
		object->kind = object->resource.kind;
		object_list_among_siblings(object);
	}
	const struct object_impl *impl = object_impl(object);

	struct frame outer;
	bool has_frame = object_frame(scene, object, &outer);
	struct site site;
	object_locate(object, &outer, &site);
	object->x = site.x - site.scroll_x;
	object->y = site.y - site.scroll_y;
	object->size = site.size;
	if (object_has_annex(object)) {
		object->annex->scroll_x = site.scroll_x;
		object->annex->scroll_y = site.scroll_y;
		object->annex->clip = site.clip;
	}
	/* Flipping the sign bit makes z sort as an unsigned number. */
	object->node.order =
		(uint64_t)((uint32_t)site.z ^ 0x80000000) << 32 | (uint32_t)object->node.order;

	struct shape shape = impl->update ? impl->update(scene, object, &site) : (struct shape){0};
	object->painted = rect_intersect(shape.bounds, site.clip);
	object->opaque = shape.opaque;
	object_follow_input(scene, object, object_word(object, BLITD_PROPERTY_INPUT));
	if (object->annex->container)
		update_children(scene, object, &site, new_kind || impl->moves_children);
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
	if (!object_impl(object)->placeless || object->annex->container ||
		!object_relocate(object, &outer, &x, &y)) {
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
