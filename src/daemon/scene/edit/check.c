#include "daemon/scene/edit/check.h"

#include "daemon/scene/edit/set.h"

int object_pending_depth(const struct object *object)
{
	int depth = 0;
	for (; object && depth <= BLITD_MAX_DEPTH; object = object_pending_parent(object))
		depth++;
	return depth;
}

static int depth_limit(const struct object *object)
{
	return object->resource.account->limits->depth;
}

static bool too_deep(const struct object *object, struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_LIMIT, "parent",
		"objects nest at most %d deep; flatten the tree", depth_limit(object));
}

bool edit_check_parent(
	const struct object *object, const struct object *parent, struct fault *fault)
{
	int depth = 0;
	const struct object *above = parent;
	do {
		if (above == object)
			return FAIL(fault, BLITD_ERROR_INVALID, "parent",
				"\"%s\" would be its own ancestor, in a parent cycle; choose a parent outside it",
				resource_name(&object->resource));
		if (++depth >= depth_limit(object))
			return too_deep(object, fault);
	} while ((above = object_pending_parent(above)));
	return true;
}

/* Children that this edit has moved are judged on their own, and those that it removes never. */
static bool fits_under(const struct object *object, int depth)
{
	if (depth > depth_limit(object))
		return false;
	if (object->container) {
		list_for_each (struct object, child, &object->container->children, sibling_link)
			if (!object_is_marked(child, DIRTY_PARENT | DIRTY_REMOVED) &&
				!fits_under(child, depth + 1))
				return false;
	}
	return true;
}

static bool check_keep(const struct object *object, struct fault *fault)
{
	const struct resource *resource = &object->resource;
	const struct object *parent = object_pending_parent(object);
	if (!resource_is_kept(resource) || edit_is_gone(resource))
		return true;
	if (!parent)
		return resource->name ||
			FAIL(fault, BLITD_ERROR_INVALID, "keep",
				"nothing could ever remove a kept object with no name or parent; give it one");
	return resource_is_kept(&parent->resource) ||
		FAIL(fault, BLITD_ERROR_INVALID, "keep",
			"\"%.80s\" is kept, but would go with its parent \"%.80s\", which is not; keep both, or give both keep=off",
			resource_name(resource), resource_name(&parent->resource));
}

/* Of a parent that is no longer kept. */
static bool check_children_kept(const struct object *object, struct fault *fault)
{
	const struct resource *resource = &object->resource;
	if (!object->container || !object_is_marked(object, DIRTY_KEEP) || resource_is_kept(resource))
		return true;
	list_for_each (struct object, child, &object->container->children, sibling_link)
		if (!check_keep(child, fault))
			return false;
	return true;
}

bool edit_check_change(const struct change *change, struct fault *fault)
{
	const struct object *object = change->object;
	if (change->dirty & DIRTY_PARENT && !fits_under(object, object_pending_depth(object)))
		return too_deep(object, fault);
	return !(change->dirty & (DIRTY_PARENT | DIRTY_OWNER | DIRTY_KEEP)) ||
		(check_keep(object, fault) && check_children_kept(object, fault));
}
