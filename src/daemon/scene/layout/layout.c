/* Brings what is painted of an object in line with its geometry and its kind. */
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

bool scene_parent_box_for(
	const struct scene *scene, const struct object *object, struct parent_box *outer)
{
	const union slot *output = object_value(object, BLITD_PROPERTY_OUTPUT);
	const struct scene_view *view = output ? scene_find_view(scene, output->string) : NULL;
	*outer =
		(struct parent_box){.area = view ? view->area : scene->views[0].area, .scale = SCALE_ONE};
	return view || !output;
}

bool object_parent_box(
	const struct scene *scene, const struct object *object, struct parent_box *outer)
{
	if (object->parent == &scene->root)
		return scene_parent_box_for(scene, object, outer);
	*outer = object->parent->container->inner;
	return true;
}

struct parent_box object_wanted_parent_box(const struct scene *scene, const struct object *object)
{
	const struct object *parent = object_wanted_parent(object);
	struct geometry geometry;
	if (parent) {
		struct parent_box outer = object_wanted_parent_box(scene, parent);
		object_locate(parent, &outer, &geometry);
	} else {
		scene_parent_box_for(scene, object, &geometry.inner);
	}
	return geometry.inner;
}

void object_find_geometry(
	const struct scene *scene, const struct object *object, struct geometry *geometry)
{
	struct parent_box outer;
	object_parent_box(scene, object, &outer);
	object_locate(object, &outer, geometry);
}

static void update_children(
	struct scene *scene, struct object *object, const struct geometry *geometry, bool all)
{
	struct container *container = object->container;
	all |= !parent_box_equal(&container->inner, &geometry->inner);
	container->inner = geometry->inner;
	object->opacity = 0; /* its own damage, before and after, covers theirs */
	list_for_each_safe (struct object, child, &container->children, sibling_link) {
		if (!all && !object_tracks_parent(child))
			break;
		object_update(scene, child);
	}
}

void object_update(struct scene *scene, struct object *object)
{
	object->resource.dirty &= ~DIRTY_UPDATE;
	bool was_visible = object->opacity;
	object_damage(scene, object);
	bool new_kind = object->kind != object->resource.kind;
	if (new_kind) {
		object_drop_kind(object);
		object->kind = object->resource.kind;
		object_list_among_siblings(object);
	}
	const struct object_impl *impl = object_impl(object);

	struct parent_box outer;
	bool has_parent_box = object_parent_box(scene, object, &outer);
	struct geometry geometry;
	object_locate(object, &outer, &geometry);
	object->x = geometry.x - geometry.scroll_x;
	object->y = geometry.y - geometry.scroll_y;
	object->size = geometry.size;
	object->scroll_x = geometry.scroll_x;
	object->scroll_y = geometry.scroll_y;
	object->clip = geometry.clip;
	/* Flipping the sign bit makes z sort as an unsigned number. */
	object->node.order =
		(uint64_t)((uint32_t)geometry.z ^ 0x80000000) << 32 | (uint32_t)object->node.order;

	struct shape shape = impl->update ? impl->update(scene, object, &geometry) : (struct shape){0};
	object->painted = rect_intersect(shape.bounds, geometry.clip);
	object->opaque = shape.opaque;
	object->layered = shape.layered;
	object_follow_input(scene, object, object_word(object, BLITD_PROPERTY_INPUT));
	if (object->container)
		update_children(scene, object, &geometry, new_kind || impl->moves_children);
	bool visible = has_parent_box && geometry.visible && !lifetime_hides(object);
	object->opacity = visible ? object_word(object, BLITD_PROPERTY_OPACITY) : 0;
	timing_note_update(scene, object, was_visible);
	object_refile(object);
	object_damage(scene, object);
}

void object_shift(struct scene *scene, struct object *object)
{
	struct parent_box outer;
	object_parent_box(scene, object, &outer);
	int32_t x, y;
	if (!object_impl(object)->placeless || object->container ||
		!object_relocate(object, &outer, &x, &y)) {
		object_update(scene, object);
		return;
	}
	object->resource.dirty &= ~DIRTY_PLACE;
	object_damage(scene, object);
	object->x = x;
	object->y = y;
	timing_note_update(scene, object, object->opacity);
	object_refile(object);
	object_damage(scene, object);
}
