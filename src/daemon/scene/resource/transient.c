#include "daemon/scene/resource/transient.h"

#include "daemon/scene/private.h"

static bool is_transient(const struct resource *surface)
{
	return surface->live && properties_word(&surface->properties, BLITD_PROPERTY_TRANSIENT);
}

void transient_review(struct surface *surface)
{
	if (is_transient(&surface->resource) && list_empty(&surface->review_link))
		list_append(&surface->scene->transients, &surface->review_link);
}

void transient_review_namesake(const struct resource *object)
{
	if (object->kind != BLITD_KIND_SPRITE || !object->name)
		return;
	const struct name *name = names_find(&object->account->surfaces, object->name->text);
	if (name)
		transient_review(surface_from(name->resource));
}

static bool is_used(const struct surface *surface)
{
	const struct resource *resource = &surface->resource;
	const struct name *name = names_find(&resource->account->objects, resource_name(resource));
	return surface->use_count || (name && name->resource->kind == BLITD_KIND_SPRITE);
}

void transients_remove_unused(struct scene *scene)
{
	while (!list_empty(&scene->transients)) {
		struct surface *surface =
			CONTAINER_OF(list_pop(&scene->transients), struct surface, review_link);
		if (is_transient(&surface->resource) && !is_used(surface))
			resource_destroy(scene, &surface->resource);
	}
}
