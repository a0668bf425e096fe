/* The tree's links, bounds and damage. */
#include "daemon/scene/tree/object.h"

#include <string.h>

#include "daemon/scene/private.h"

/* With more children than this, a container's damage is its whole extent. */
#define FEW_CHILDREN 64

void container_init(struct container *container)
{
	list_init(&container->children);
	index_init(&container->index);
}

bool object_reserve_container(struct object *object, struct fault *fault)
{
	if (object->container)
		return true;
	struct container *container =
		account_alloc(object->resource.account, sizeof(*container), fault);
	if (!container)
		return false;
	container_init(container);
	object->container = container;
	return true;
}

/* Growing is instant. Shrinking reads every child, so it waits until enough changes share the cost.
 */
static void update_extent(struct container *container, struct rect added)
{
	container->extent = rect_union(container->extent, added);
	if (++container->changes < container->count / 2)
		return;
	container->changes = 0;
	container->extent = (struct rect){0};
	list_for_each (struct object, child, &container->children, sibling_link)
		container->extent = rect_union(container->extent, child->node.bounds);
}

static struct rect bounds_in_parent(const struct object *object)
{
	if (!object->opacity)
		return (struct rect){0};
	struct rect bounds = object->painted;
	if (object->input)
		bounds = rect_union(bounds, object_touch_area(object));
	if (object->container)
		bounds = rect_union(bounds, object->container->extent);
	bounds = rect_intersect(bounds, object->clip);
	return rect_intersect(rect_move(bounds, object->x, object->y), RECT_EVERYWHERE);
}

void object_refile(struct object *object)
{
	for (struct object *parent; (parent = object->parent); object = parent) {
		struct container *container = parent->container;
		index_place(&container->index, &object->node, bounds_in_parent(object));
		if (!parent->resource.account)
			return; /* the root needs no extent */
		struct rect extent = container->extent;
		update_extent(container, object->node.bounds);
		if (rect_equal(container->extent, extent))
			return;
	}
}

void object_list_among_siblings(struct object *object)
{
	struct list *siblings = &object->parent->container->children;
	list_remove(&object->sibling_link);
	list_append(object_tracks_parent(object) ? siblings->next : siblings, &object->sibling_link);
}

void object_attach(struct object *object, struct object *parent)
{
	object->parent = parent;
	list_init(&object->sibling_link);
	object_list_among_siblings(object);
	parent->container->count++;
}

void object_detach(const struct scene *scene, struct object *object)
{
	if (!object->parent)
		return;
	object_damage(scene, object);
	object->opacity = 0;
	object_refile(object);
	list_remove(&object->sibling_link);
	struct object *parent = object->parent;
	object->parent = NULL;
	/* Without children, its opacity is applied in another way. */
	if (!--parent->container->count && parent->parent && parent->opacity != NUMBER_ONE)
		object_damage(scene, parent);
}

void object_drop_kind(struct object *object)
{
	if (!object->kind)
		return;
	if (object_impl(object)->finish)
		object_impl(object)->finish(object);
	memset(&object->state, 0, sizeof(object->state));
	object->kind = 0;
}

void object_finish(struct scene *scene, struct object *object)
{
	struct resource *resource = &object->resource;
	object_detach(scene, object);
	struct container *container = object->container;
	if (container) {
		list_for_each_safe (struct object, child, &container->children, sibling_link)
			resource_destroy(scene, &child->resource);
		index_finish(&container->index);
		account_free(resource->account, container, sizeof(*container));
		object->container = NULL;
	}
	object_drop_kind(object);
	timing_finish(scene, object);
	object_set_cost(object, 0);
	object_follow_input(scene, object, BLITD_INPUT_NONE);
	scene->object_count--;
}

/* The first of it and its ancestors that is hidden, or else the root. */
static const struct object *first_hidden(const struct object *object)
{
	while (object->parent && object->opacity)
		object = object->parent;
	return object;
}

bool object_visible(const struct object *object)
{
	return !first_hidden(object)->parent;
}

bool object_shown(const struct object *object)
{
	return first_hidden(object)->opacity; /* the root's says whether the scene is watched */
}

void object_damage_part(const struct scene *scene, const struct object *object, struct rect part)
{
	struct account *account = object->resource.account;
	for (; object->parent; object = object->parent) {
		part = rect_intersect(rect_move(part, object->x, object->y), object->node.bounds);
		if (rect_empty(part) || !object->opacity)
			return;
	}
	if (object != &scene->root)
		return;
	account->damages++;
	scene->damaged(scene->data, part);
}

void object_damage(const struct scene *scene, const struct object *object)
{
	if (!object->node.link || !object->opacity)
		return;
	object_damage_part(scene, object, object->painted);
	const struct container *container = object->container;
	if (!container)
		return;
	if (container->count > FEW_CHILDREN) {
		object_damage_part(scene, object, container->extent);
		return;
	}
	list_for_each (struct object, child, &container->children, sibling_link)
		object_damage(scene, child);
}
