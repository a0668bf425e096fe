/* The half of an edit that cannot fail: making what is painted follow the properties. */
#include "daemon/scene/edit/edit.h"
#include "daemon/scene/private.h"
#include "daemon/scene/resource/transient.h"
#include "render/pixel/prefetch.h"

static void follow_successors(struct object *object)
{
	struct properties *properties = &object->resource.properties;
	for (enum blitd_property id = 0; id < WIRE_PROPERTY_COUNT; id++) {
		if (wire_properties[id].type != BLITD_TYPE_SURFACE || !properties_has(properties, id))
			continue;
		union slot *slot = properties_place(properties, id);
		struct resource *old = slot->resource;
		slot->resource = resource_ref(&surface_latest(surface_from(old))->resource);
		resource_unref(old);
	}
}

static void replace_surfaces(struct scene *scene)
{
	bool any = false;
	for_each_dirty (resource, scene, DIRTY_SURFACE) {
		if (!surface_from(resource)->successor)
			continue;
		any = true;
		edit_renew_users(scene, surface_from(resource));
		list_for_each (struct surface_use, use, &surface_from(resource)->uses, link) {
			edit_mark_dirty(scene, &use->object->resource, DIRTY_LOOK);
			resource_note_change(scene, &use->object->resource);
		}
	}
	if (!any)
		return;
	for_each_dirty (resource, scene, DIRTY_LOOK)
		follow_successors(object_from(resource));
}

/* All leave before any arrive: moving them one by one could pass through a cycle. */
static void move_objects(struct scene *scene)
{
	for_each_dirty (resource, scene, DIRTY_PARENT) {
		struct object *object = object_from(resource);
		bool was_visible = object->opacity;
		object_detach(scene, object);
		timing_note_update(scene, object, was_visible);
	}
	for_each_dirty (resource, scene, DIRTY_PARENT) {
		struct object *parent = object_wanted_parent(object_from(resource));
		object_attach(object_from(resource), parent ? parent : &scene->root);
	}
}

/* Ancestors go first, since their size is what it is placed in. */
static void update_from_top(struct scene *scene, struct object *object)
{
	if (object->parent != &scene->root)
		update_from_top(scene, object->parent);
	if (object->resource.dirty & DIRTY_LOOK)
		object_update(scene, object);
	else if (object->resource.dirty & DIRTY_PLACE)
		object_shift(scene, object);
}

/* What was not kept, and still is not, stays with its connection unless it is created again. */
static void find_owner(struct resource *resource, struct list *owned)
{
	struct list *kept = &resource->account->kept;
	struct list *owner = resource_is_kept(resource) ? kept : owned;
	if (owner != kept && resource->owner != kept && !(resource->dirty & DIRTY_OWNER))
		return;
	list_remove(&resource->owner_link);
	list_append(owner, &resource->owner_link);
	resource->owner = owner;
}

/* A large edit does not fit the cache. NULL and surfaces are harmless. */
static void prefetch_for_update(const struct resource *resource)
{
	for (size_t offset = 0; offset < offsetof(struct object, state) + CACHE_LINE;
		offset += CACHE_LINE)
		prefetch_past(resource, offset);
}

void edit_apply(struct scene *scene, struct list *owned)
{
	edit_forget_undo(scene);
	replace_surfaces(scene);
	move_objects(scene);
	animations_apply(scene);
	lifetimes_apply(scene);
	for_each_dirty (resource, scene, DIRTY_REMOVED)
		if (resource->live)
			resource_destroy(scene, resource);
	for_each_dirty (resource, scene, DIRTY_LISTED) {
		prefetch_for_update(resource->next_dirty);
		if (!resource->live)
			continue;
		if (resource->dirty & (DIRTY_OWNER | DIRTY_KEEP))
			find_owner(resource, owned);
		if (resource->dirty & DIRTY_UPDATE)
			update_from_top(scene, object_from(resource));
	}
	edit_close(scene);
	transients_remove_unused(scene);
	scene_aim_cameras(scene);
}

void edit_remove_all(struct scene *scene, struct list *owned)
{
	list_for_each (struct resource, resource, owned, owner_link)
		edit_remove(scene, resource);
	edit_apply(scene, owned);
}
