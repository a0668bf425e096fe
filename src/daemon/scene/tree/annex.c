/* Which objects need an annex. One that has got it keeps it, so an undo has nothing to do here. */
#include "daemon/scene/private.h"

const struct annex no_annex = {.clip = RECT_EVERYWHERE};

bool object_reserve_annex(struct object *object, struct fault *fault)
{
	if (object_has_annex(object))
		return true;
	struct annex *annex = account_alloc(object->resource.account, sizeof(*annex), fault);
	if (!annex)
		return false;
	*annex = no_annex;
	annex->object = object;
	object->annex = annex;
	return true;
}

void object_free_annex(struct object *object)
{
	if (object_has_annex(object))
		account_free(object->resource.account, object->annex, sizeof(struct annex));
	object->annex = (struct annex *)&no_annex;
}

/* Children and timing get theirs as they are reserved. */
static bool provide(struct object *object, bool scaled, struct fault *fault)
{
	const struct object_impl *impl = object_wanted_impl(object);
	bool compact = impl->compact && impl->compact(object, scaled) &&
		!object_value(object, BLITD_PROPERTY_CLIP) && !object_value(object, BLITD_PROPERTY_INPUT);
	return compact || object_reserve_annex(object, fault);
}

static bool scales_children(const struct object *object)
{
	return object->resource.kind == BLITD_KIND_MODE7 ||
		object_value(object, BLITD_PROPERTY_LOGICAL_SIZE);
}

/* Whatever the scale is now: a change of screen size or an animation may make it another. */
static bool under_scale(const struct object *object)
{
	while ((object = object_wanted_parent(object)))
		if (scales_children(object))
			return true;
	return false;
}

/* Children that this edit has moved are seen to on their own. */
static bool provide_tree(struct object *object, bool scaled, struct fault *fault)
{
	const struct container *container = object->annex->container;
	if (container && (scaled || scales_children(object))) {
		list_for_each (struct object, child, &container->children, sibling_link)
			if (!(child->resource.dirty & DIRTY_PARENT) && !provide_tree(child, true, fault))
				return false;
	}
	return provide(object, scaled, fault);
}

bool annexes_reserve(struct scene *scene, struct fault *fault)
{
	for_each_dirty (resource, scene, DIRTY_COST) {
		if (resource_is_surface(resource))
			continue;
		struct object *object = object_from(resource);
		bool done = resource->dirty & (DIRTY_OWNER | DIRTY_PARENT | DIRTY_SCALE)
			? provide_tree(object, under_scale(object), fault)
			: provide(object, false, fault);
		if (!done)
			return false;
	}
	return true;
}
