/* An object that paints nothing, and rotates a range of its surface's palette while it is shown. */
#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/tree/tree.h"

/* For working out the palette again. */
#define CYCLE_COST 4096

struct cycle {
	struct surface_use use;
	struct palette_rotation rotation;
	int32_t shift;
};

static int64_t cycle_cost(const struct object *object, const struct costing *costing)
{
	return costing->shown ? CYCLE_COST - OBJECT_COST : 0;
}

static void cycle_revealed(struct object *object)
{
	struct cycle *cycle = OBJECT_STATE(struct cycle, object);
	cycle->rotation.shift = object_visible(object) ? cycle->shift : 0;
	if (cycle->use.surface && cycle->use.surface->palette)
		palette_review(cycle->use.surface->palette);
}

static void cycle_finish(struct object *object)
{
	struct cycle *cycle = OBJECT_STATE(struct cycle, object);
	if (!cycle->use.surface)
		return;
	cycle_revealed(object);
	list_remove(&cycle->rotation.link);
	object_scene(object)->observers--;
	surface_use_set(&cycle->use, object, NULL);
}

static struct shape cycle_update(struct object *object, struct asset *prepared)
{
	struct cycle *cycle = OBJECT_STATE(struct cycle, object);
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	if (surface != cycle->use.surface)
		cycle_finish(object);
	if (surface && surface != cycle->use.surface) {
		surface_use_set(&cycle->use, object, surface);
		list_init(&cycle->rotation.link);
		if (surface->palette)
			list_append(&surface->palette->rotations, &cycle->rotation.link);
		object_scene(object)->observers++;
	}
	cycle->rotation.first = (uint16_t)object_word(object, BLITD_PROPERTY_FIRST);
	cycle->rotation.count = (uint16_t)object_word(object, BLITD_PROPERTY_COUNT);
	cycle->shift = object_word(object, BLITD_PROPERTY_SHIFT);
	return (struct shape){0};
}

static struct rect cycle_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	return (struct rect){0};
}

const struct object_impl cycle_impl = {
	.cost = cycle_cost,
	.update = cycle_update,
	.showing = cycle_showing,
	.revealed = cycle_revealed,
	.finish = cycle_finish,
};
