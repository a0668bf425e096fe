/* What surfaces and objects share: a user, a name, properties and a lifetime. */
#pragma once

#include "daemon/scene/resource/properties.h"

/*
 * A resource is live from the edit that adds it to the one that removes it, and the scene holds a
 * reference for that long. Afterwards a surface still has its pixels; an object is an empty shell.
 */
struct resource {
	struct account *account;
	struct name *name; /* or NULL */
	struct list owner_link; /* in its connection's list, or its account's `kept` */
	const struct list *owner; /* that list */
	struct resource *next_dirty;
	struct properties properties;
	uint32_t references;
	uint32_t creator_id; /* what the last connection to create it called it */
	uint32_t cost; /* of painting an object, as its user is charged */
	uint8_t kind; /* enum blitd_kind */
	uint8_t watchers; /* see struct scene_watcher */
	uint16_t dirty : 15; /* enum dirty: what the open edit has done to it */
	bool live : 1;
};

/* Allocates `size` bytes with a resource at their start, and one reference. NULL with a fault. */
void *resource_create(
	struct account *account, enum blitd_kind kind, size_t size, struct fault *fault);

static inline struct resource *resource_ref(struct resource *resource)
{
	resource->references++;
	return resource;
}

/* Tolerates NULL. */
void resource_unref(struct resource *resource);

/* Gives it a name, which is not yet in any table. */
bool resource_set_name(struct resource *resource, const char *text, struct fault *fault);
/* Enters its name, if it has one, in its account's table, or takes it out. */
void resource_list_name(struct resource *resource, bool listed);

/* Empty if it has none. */
static inline const char *resource_name(const struct resource *resource)
{
	return resource->name ? resource->name->text : "";
}

static inline bool resource_is_kept(const struct resource *resource)
{
	return properties_word(&resource->properties, BLITD_PROPERTY_KEEP) != BLITD_KEEP_OFF;
}

static inline bool resource_is_surface(const struct resource *resource)
{
	return resource->kind == BLITD_KIND_SURFACE;
}
