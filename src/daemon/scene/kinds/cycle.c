/* An object that paints nothing, and rotates a range of its surface's palette while it is shown. */
#include "daemon/scene/private.h"

struct cycle {
	struct surface_use use;
	struct palette_rotation rotation;
	struct scene *scene;
};

static int32_t rotation_shift(const struct palette_rotation *rotation)
{
	const struct object *object = CONTAINER_OF(rotation, struct cycle, rotation)->use.object;
	return object_visible(object) ? object_word(object, BLITD_PROPERTY_SHIFT) : 0;
}

void cycle_review(const struct object *object)
{
	const struct cycle *cycle = OBJECT_STATE(const struct cycle, object);
	if (cycle->use.surface && cycle->use.surface->palette)
		palette_review(cycle->use.surface->palette, cycle->scene);
}

static void let_go(struct object *object)
{
	struct cycle *cycle = OBJECT_STATE(struct cycle, object);
	if (!cycle->use.surface)
		return;
	cycle_review(object);
	list_remove(&cycle->rotation.link);
	cycle->scene->timeline.cycles--;
	surface_use_set(&cycle->use, object, NULL);
}

static struct shape update(
	struct scene *scene, struct object *object, const struct geometry *geometry)
{
	struct cycle *cycle = OBJECT_STATE(struct cycle, object);
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	if (surface != cycle->use.surface)
		let_go(object);
	if (surface && surface != cycle->use.surface) {
		surface_use_set(&cycle->use, object, surface);
		list_init(&cycle->rotation.link);
		if (surface->palette)
			list_append(&surface->palette->rotations, &cycle->rotation.link);
		scene->timeline.cycles++;
	}
	cycle->scene = scene;
	cycle->rotation.first = (uint16_t)object_word(object, BLITD_PROPERTY_FIRST);
	cycle->rotation.count = (uint16_t)object_word(object, BLITD_PROPERTY_COUNT);
	cycle->rotation.shift = rotation_shift;
	cycle_review(object);
	return (struct shape){0};
}

static struct rect showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	return (struct rect){0};
}

const struct object_impl cycle_impl = {.update = update, .showing = showing, .finish = let_go};
