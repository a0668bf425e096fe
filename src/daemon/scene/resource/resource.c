#include "daemon/scene/resource/resource.h"

#include <assert.h>
#include <string.h>

#include "daemon/scene/resource/surface.h"

void *resource_create(
	struct account *account, enum blitd_kind kind, size_t size, struct fault *fault)
{
	if ((kind != BLITD_KIND_SURFACE && !account_may_grow(account, fault)) ||
		!account_take(account, GOOD_RESOURCES, 1, fault))
		return NULL;
	struct resource *resource = account_alloc(account, size, fault);
	if (!resource) {
		account_give_back(account, GOOD_RESOURCES, 1);
		return NULL;
	}
	resource->account = account;
	resource->size = (uint16_t)size;
	resource->kind = kind;
	resource->references = 1;
	list_init(&resource->owner_link);
	return resource;
}

static size_t name_size(const char *text)
{
	return sizeof(struct name) + strlen(text) + 1;
}

static void strip(struct resource *resource)
{
	account_free(resource->account, resource->name, name_size(resource_name(resource)));
	resource->name = NULL;
	/* Sprites may go on showing a surface, so it only stops being kept. */
	if (resource_is_surface(resource) && resource->references)
		properties_put(&resource->properties, BLITD_PROPERTY_KEEP, NULL);
	else
		properties_finish(&resource->properties, resource->account);
}

void resource_unref(struct resource *resource)
{
	if (!resource || --resource->references)
		return;
	strip(resource);
	if (resource_is_surface(resource))
		surface_finish(surface_from(resource));
	account_give_back(resource->account, GOOD_RESOURCES, 1);
	account_free(resource->account, resource, resource->size);
}

bool resource_set_name(struct resource *resource, const char *text, struct fault *fault)
{
	resource->name = account_alloc(resource->account, name_size(text), fault);
	if (!resource->name)
		return false;
	resource->name->resource = resource;
	memcpy(resource->name->text, text, strlen(text) + 1);
	return true;
}

static void list_name(struct resource *resource, bool listed)
{
	if (!resource->name)
		return;
	struct account *account = resource->account;
	struct names *names = resource_is_surface(resource) ? &account->surfaces : &account->objects;
	if (listed)
		names_add(names, resource->name);
	else
		names_remove(names, resource->name);
}

void resource_begin(struct resource *resource)
{
	assert(!resource->live && !resource->removed);
	resource->live = true;
	list_name(resource, true);
}

void resource_set_removed(struct resource *resource, bool removed)
{
	assert(resource->live);
	if (removed != resource->removed)
		list_name(resource, !removed);
	resource->removed = removed;
}

void resource_end(struct resource *resource)
{
	assert(!resource->live && resource->removed);
	list_remove(&resource->owner_link);
	strip(resource);
	resource_unref(resource);
}
