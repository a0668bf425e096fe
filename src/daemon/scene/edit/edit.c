/* The half of an edit that can fail, and its undoing. */
#include "daemon/scene/edit/edit.h"

#include <fnmatch.h>
#include <string.h>

#include "daemon/scene/private.h"
#include "daemon/scene/resource/transient.h"

/* Each pattern is tried against every name, so one commit may ask for only so much of that. */
#define MAX_NAMES_MATCHED ((size_t)4 << 20)
/* A name counts once more for so many characters compared. */
#define STEPS_PER_NAME 16

/* In place of a property: the kind and the creator's id, in the first two words. */
#define UNDO_KIND WIRE_PROPERTY_COUNT

struct undo {
	union value value; /* owned */
	struct resource *resource;
	uint32_t property;
	bool was_set;
};

void edit_mark_dirty(struct scene *scene, struct resource *resource, enum dirty how)
{
	if (!resource->dirty) {
		how |= resource_is_surface(resource) ? DIRTY_SURFACE : 0;
		*scene->dirty_end = resource_ref(resource);
		scene->dirty_end = &resource->next_dirty;
	}
	resource->dirty |= DIRTY_LISTED | how;
	scene->any_dirty |= DIRTY_LISTED | how;
}

bool edit_is_gone(const struct resource *resource)
{
	/* A longer chain is refused by edit_check(). */
	for (int depth = 0; resource && depth <= BLITD_MAX_DEPTH; depth++) {
		if (!resource->live || resource->dirty & DIRTY_REMOVED)
			return true;
		resource = properties_resource(&resource->properties, BLITD_PROPERTY_PARENT);
	}
	return false;
}

void edit_remove(struct scene *scene, struct resource *resource)
{
	if (!resource->live || resource->dirty & DIRTY_REMOVED)
		return;
	edit_mark_dirty(scene, resource, DIRTY_REMOVED);
	resource_list_name(resource, false);
}

struct resource *edit_find(struct scene *scene, const struct names *names, const char *name)
{
	struct name *found = names_find(names, name);
	if (!found)
		return NULL;
	if (!edit_is_gone(found->resource))
		return found->resource;
	/* It goes with an ancestor. Free its name now. */
	edit_remove(scene, found->resource);
	return NULL;
}

/* What follows a star may be tried at every place in a name. */
static void remove_matches(struct scene *scene, const struct names *names, const char *pattern)
{
	size_t head = strcspn(pattern, "*"), tail = strlen(pattern + head);
	scene->names_matched += names->bucket_count;
	for (size_t i = 0; i < names->bucket_count && scene->names_matched <= MAX_NAMES_MATCHED; i++) {
		for (struct name *name = names->buckets[i], *next; name; name = next) {
			next = name->next;
			scene->names_matched += (head + strlen(name->text) * tail) / STEPS_PER_NAME;
			if (fnmatch(pattern, name->text, 0) == 0)
				edit_remove(scene, name->resource);
		}
	}
}

bool edit_remove_matching(
	struct scene *scene, struct account *account, const char *pattern, struct fault *fault)
{
	const struct names *tables[] = {&account->objects, &account->surfaces};
	for (size_t i = 0; i < LENGTH(tables); i++) {
		if (!strpbrk(pattern, "*?[\\")) {
			struct name *name = names_find(tables[i], pattern);
			if (name)
				edit_remove(scene, name->resource);
			continue;
		}
		remove_matches(scene, tables[i], pattern);
		if (scene->names_matched > MAX_NAMES_MATCHED)
			return FAIL(fault, BLITD_ERROR_LIMIT, "pattern",
				"one commit has too many patterns for so many names; use fewer or shorter ones, or commit between them");
	}
	return true;
}

static bool prepare_parent(
	struct scene *scene, struct object *object, struct object *parent, struct fault *fault)
{
	if (!edit_check_parent(object, parent, fault))
		return false;
	/* Its first child needs a parent box, which only an update works out. */
	if (!object_has_children(parent))
		edit_mark_dirty(scene, &parent->resource, DIRTY_LOOK);
	return object_reserve_container(parent, fault);
}

static enum dirty dirty_for(enum blitd_property id)
{
	switch (id) {
	case BLITD_PROPERTY_X:
	case BLITD_PROPERTY_Y:
		return DIRTY_PLACE;
	case BLITD_PROPERTY_Z:
		return DIRTY_LOOK;
	case BLITD_PROPERTY_KEEP:
		return DIRTY_COST | DIRTY_KEEP;
	case BLITD_PROPERTY_MAKER:
	case BLITD_PROPERTY_TRANSIENT:
		return 0;
	case BLITD_PROPERTY_PARENT:
		return DIRTY_COST | DIRTY_LOOK | DIRTY_PARENT;
	default:
		return DIRTY_COST | DIRTY_LOOK;
	}
}

static void mark_users_dirty(struct scene *scene, const struct surface *surface)
{
	list_for_each (struct surface_use, use, &surface->uses, link)
		edit_mark_dirty(scene, &use->object->resource, DIRTY_LOOK | DIRTY_COST);
}

bool edit_store(struct scene *scene, struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault)
{
	struct properties *properties = &resource->properties;
	bool was_set = properties_has(properties, id);
	union value old = properties_value(properties, id);
	if (value_equal(id, was_set ? &old : NULL, value)) {
		/* Whoever says it again may be waiting for a save that has failed. */
		if (was_set)
			resource_note_change(scene, resource);
		return true;
	}
	if (!buffer_reserve(&scene->undo, sizeof(struct undo)))
		return FAIL_NO_MEMORY(fault);
	if (!was_set && !properties_reserve(properties, id, resource->account, fault))
		return false;
	union value owned = value ? *value : (union value){0};
	if (value && !value_own(id, &owned, resource->account, fault))
		return false;

	struct undo *undo = buffer_add(&scene->undo, sizeof(*undo));
	*undo = (struct undo){old, resource, id, was_set};
	properties_put(properties, id, value ? &owned : NULL);
	resource_note_change(scene, resource);
	if (id == BLITD_PROPERTY_TRANSIENT)
		transient_review(surface_from(resource));
	bool is_crop_basis = id == BLITD_PROPERTY_STANDS_FOR;
	if (is_crop_basis && !(resource->dirty & DIRTY_USERS))
		mark_users_dirty(scene, surface_from(resource));
	edit_mark_dirty(scene, resource, is_crop_basis ? DIRTY_USERS : dirty_for(id));
	return true;
}

bool edit_check_target(const struct resource *resource, enum blitd_property id, struct fault *fault)
{
	const struct wire_property *property = &wire_properties[id];
	if (!(property->kinds >> resource->kind & 1))
		return FAIL(fault, BLITD_ERROR_INVALID, property->key,
			"a %s has no property %s; leave it out, or make another kind of object",
			wire_enum_name(&wire_enum_kind, resource->kind), property->key);
	return resource_is_surface(resource) || !edit_is_gone(resource) ||
		FAIL(fault, BLITD_ERROR_NOT_FOUND, "id", "the object has been removed; create it again");
}

/* Takes over from an animation, and renews lifetimes, even when the value is the same. */
static bool note_set(
	struct scene *scene, struct object *object, enum blitd_property id, struct fault *fault)
{
	if (!lifetime_prepare(scene, object, id, fault))
		return false;
	animations_stop(scene, object, id);
	lifetime_renew(scene, object);
	return true;
}

bool edit_set(struct scene *scene, struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault)
{
	const struct wire_property *property = &wire_properties[id];
	if (!edit_check_target(resource, id, fault))
		return false;
	if (id == BLITD_PROPERTY_KEEP && resource_is_surface(resource) && edit_is_gone(resource)) {
		return !value || value->word[0] == BLITD_KEEP_OFF ||
			FAIL(fault, BLITD_ERROR_INVALID, property->key,
				"only a surface with a name can be kept; create it with one");
	}
	if (value && !value_check(id, value, fault))
		return false;
	if (value && property->type == BLITD_TYPE_OBJECT && edit_is_gone(value->resource))
		return FAIL(fault, BLITD_ERROR_NOT_FOUND, property->key,
			"the object given as %s has been removed; create it again", property->key);
	if (value && id == BLITD_PROPERTY_PARENT &&
		!prepare_parent(scene, object_from(resource), object_from(value->resource), fault))
		return false;
	return edit_store(scene, resource, id, value, fault) &&
		(resource_is_surface(resource) || note_set(scene, object_from(resource), id, fault));
}

/* Takes over the caller's reference, as the scene's. */
static void bring_to_life(struct scene *scene, struct resource *resource, enum dirty how)
{
	resource->live = true;
	resource_list_name(resource, true);
	edit_mark_dirty(scene, resource, DIRTY_ADDED | DIRTY_OWNER | DIRTY_COST | how);
}

static bool reset(
	struct scene *scene, struct resource *resource, enum blitd_kind kind, struct fault *fault)
{
	for (enum blitd_property id = 0; id < WIRE_PROPERTY_COUNT; id++)
		if (!wire_properties[id].stays && !edit_store(scene, resource, id, NULL, fault))
			return false;
	transient_review_namesake(resource);
	struct undo *undo = buffer_add(&scene->undo, sizeof(*undo));
	if (!undo)
		return FAIL_NO_MEMORY(fault);
	*undo = (struct undo){
		{{resource->kind, (int32_t)resource->creator_id}}, resource, UNDO_KIND, false};
	resource->kind = kind;
	resource_note_change(scene, resource);
	animations_stop(scene, object_from(resource), WIRE_PROPERTY_COUNT);
	lifetime_renew(scene, object_from(resource));
	edit_mark_dirty(scene, resource, DIRTY_OWNER | DIRTY_LOOK | DIRTY_COST);
	return true;
}

struct resource *edit_add_object(struct scene *scene, struct account *account, enum blitd_kind kind,
	const char *name, struct fault *fault)
{
	if (!object_impls[kind]) {
		fault_set(fault, BLITD_ERROR_INVALID, "kind",
			"a %s is no object; choose another kind, or use create_surface",
			wire_enum_name(&wire_enum_kind, kind));
		return NULL;
	}
	struct resource *resource = *name ? edit_find(scene, &account->objects, name) : NULL;
	if (resource)
		return reset(scene, resource, kind, fault) ? resource : NULL;
	resource = resource_create(account, kind, sizeof(struct object), fault);
	if (!resource)
		return NULL;
	if ((*name && !resource_set_name(resource, name, fault)) ||
		!scene_admit(scene, object_from(resource), fault)) {
		resource_unref(resource);
		return NULL;
	}
	bring_to_life(scene, resource, DIRTY_PARENT | DIRTY_LOOK);
	return resource;
}

bool edit_add_surface(struct scene *scene, struct surface *surface, struct fault *fault)
{
	struct resource *resource = &surface->resource;
	struct resource *old = edit_find(scene, &resource->account->surfaces, resource_name(resource));
	if (old) {
		edit_remove(scene, old);
		surface_from(old)->successor = surface;
	}
	surface->scene = scene;
	bring_to_life(scene, resource_ref(resource), 0);
	if (!old || !resource_is_kept(old))
		return true;
	union value keep = properties_value(&old->properties, BLITD_PROPERTY_KEEP);
	return edit_store(scene, resource, BLITD_PROPERTY_KEEP, &keep, fault);
}

void edit_replace_surface(struct scene *scene, struct surface *old, struct surface *surface)
{
	edit_mark_dirty(scene, &old->resource, 0);
	if (!old->successor)
		old->successor = surface;
}

void edit_forget_undo(struct scene *scene)
{
	struct undo *undos = scene->undo.data;
	for (size_t i = 0; i < scene->undo.size / sizeof(*undos); i++)
		if (undos[i].was_set && property_owns(undos[i].property))
			value_release(undos[i].property, undos[i].value, undos[i].resource->account);
}

void edit_close(struct scene *scene)
{
	while (scene->dirty) {
		struct resource *resource = scene->dirty;
		scene->dirty = resource->next_dirty;
		resource->next_dirty = NULL;
		resource->dirty = 0;
		if (resource_is_surface(resource))
			surface_from(resource)->successor = NULL;
		resource_unref(resource);
	}
	scene->dirty_end = &scene->dirty;
	scene->any_dirty = 0;
	scene->names_matched = 0;
	buffer_clear(&scene->undo);
	buffer_clear(&scene->old_costs);
	if (scene->next_age > UINT32_MAX / 2)
		scene_close_age_gaps(scene);
}

/* It keeps its name, so that a commit which waits for text can add it again. */
static void withdraw_surface(struct resource *resource)
{
	if (!(resource->dirty & DIRTY_REMOVED))
		resource_list_name(resource, false);
	resource->live = false;
	resource_unref(resource);
}

void edit_undo(struct scene *scene)
{
	costs_undo(scene);
	animations_undo(scene);
	lifetimes_undo(scene);
	struct undo *undos = scene->undo.data;
	for (size_t i = scene->undo.size / sizeof(*undos); i-- > 0;) {
		struct undo *undo = &undos[i];
		struct resource *resource = undo->resource;
		if (undo->property == UNDO_KIND) {
			resource->kind = (uint8_t)undo->value.word[0];
			resource->creator_id = (uint32_t)undo->value.word[1];
			continue;
		}
		struct properties *properties = &resource->properties;
		if (properties_has(properties, undo->property))
			value_release(
				undo->property, properties_value(properties, undo->property), resource->account);
		properties_put(properties, undo->property, undo->was_set ? &undo->value : NULL);
	}
	for_each_dirty (resource, scene, DIRTY_ADDED | DIRTY_REMOVED) {
		if (resource->dirty & DIRTY_ADDED && resource_is_surface(resource))
			withdraw_surface(resource);
		else if (resource->dirty & DIRTY_ADDED)
			resource_destroy(scene, resource);
		else if (resource->dirty & DIRTY_REMOVED)
			resource_list_name(resource, true);
	}
	edit_close(scene);
}
