#include "daemon/scene/tree/offscreen.h"

#include "daemon/scene/tree/tree.h"

static bool is_transform(enum blitd_kind kind, enum blitd_property id)
{
	return id == BLITD_PROPERTY_SCALE || id == BLITD_PROPERTY_SCALE_X ||
		id == BLITD_PROPERTY_SCALE_Y || (id == BLITD_PROPERTY_ANGLE && kind != BLITD_KIND_MODE7);
}

/* A sprite can turn its own picture, and boxes and labels round their own corners. */
bool offscreen_may_need(enum blitd_kind kind, enum blitd_property id)
{
	switch (id) {
	case BLITD_PROPERTY_RADIUS:
		return kind == BLITD_KIND_SPRITE || kind == BLITD_KIND_GROUP;
	case BLITD_PROPERTY_SHADOW:
		return kind != BLITD_KIND_TEXT;
	case BLITD_PROPERTY_SHADOW_BLUR:
		return true;
	default:
		return kind != BLITD_KIND_SPRITE && is_transform(kind, id);
	}
}

bool offscreen_is_pose(enum blitd_kind kind, enum blitd_property id)
{
	return id == BLITD_PROPERTY_OPACITY || is_transform(kind, id);
}

bool offscreen_reserve(struct object *object, struct fault *fault)
{
	if (!object_reserve_container(object, fault))
		return false;
	if (object->container->offscreen)
		return true;
	struct offscreen *offscreen =
		account_alloc(object->resource.account, sizeof(*offscreen), fault);
	if (!offscreen)
		return false;
	offscreen->object = object;
	list_init(&offscreen->link);
	object->container->offscreen = offscreen;
	return true;
}

void offscreen_destroy(struct object *object)
{
	if (!object->container || !object->container->offscreen)
		return;
	object_set_effects(object, NULL);
	account_free(object->resource.account, object->container->offscreen, sizeof(struct offscreen));
	object->container->offscreen = NULL;
}

void offscreen_drop_pixels(struct offscreen *offscreen)
{
	pixels_unref(offscreen->pixels);
	pixels_unref(offscreen->alpha);
	pixels_unref(offscreen->blurred);
	offscreen->pixels = offscreen->alpha = offscreen->blurred = NULL;
	offscreen->window = (struct rect){0};
	offscreen->stale_count = 0;
}

void object_set_effects(struct object *object, const struct effects *effects)
{
	struct offscreen *offscreen = object->container->offscreen;
	const struct effects *before = &offscreen->effects;
	if (!effects || !effects->shadow_color != !before->shadow_color ||
		blur_reach(effects->blur) != blur_reach(before->blur))
		offscreen_drop_pixels(offscreen);
	if (!effects)
		list_remove(&offscreen->link);
	else if (!object->offscreen)
		list_append(&object_scene(object)->offscreens, &offscreen->link);
	offscreen->effects = effects ? *effects : (struct effects){0};
	object->offscreen = effects != NULL;
}

/* It joins the rectangle that it enlarges least, if that wastes nothing or there is no room. */
void offscreen_spoil(struct offscreen *offscreen, struct rect area)
{
	area = rect_intersect(area, offscreen->window);
	if (!offscreen->pixels || rect_empty(area))
		return;
	struct rect *best = NULL;
	int64_t least = offscreen->stale_count < OFFSCREEN_RECTS ? rect_area(area) : INT64_MAX;
	for (struct rect *stale = offscreen->stale; stale < offscreen->stale + offscreen->stale_count;
		stale++) {
		int64_t growth = rect_area(rect_union(*stale, area)) - rect_area(*stale);
		if (growth <= least) {
			best = stale;
			least = growth;
		}
	}
	if (best)
		*best = rect_union(*best, area);
	else
		offscreen->stale[offscreen->stale_count++] = area;
}

struct rect effects_bounds(const struct effects *effects, struct rect area)
{
	if (effects->collapsed || rect_empty(area))
		return (struct rect){0};
	if (effects->shadow_color)
		area = rect_union(area,
			rect_move(
				rect_grow(area, blur_reach(effects->blur)), effects->shadow, effects->shadow));
	return effects->transformed ? transform_bounds(&effects->transform, area) : area;
}
