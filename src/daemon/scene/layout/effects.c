#include "daemon/scene/layout/effects.h"

#include "daemon/scene/layout/locate.h"
#include "render/pixel/color.h"

#define MAX_SHADOW 512 /* pixels */
#define BUFFER_COST 1024
#define SHADOW_COST 4

static void find_dress(
	const struct object *object, const struct geometry *geometry, struct effects *effects)
{
	if (offscreen_may_need(object->resource.kind, BLITD_PROPERTY_RADIUS))
		effects->radius =
			(int32_t)MIN(object_scaled(object, BLITD_PROPERTY_RADIUS, geometry->scale),
				(int64_t)MIN(geometry->size.width, geometry->size.height) * COORD_ONE / 2);
	int32_t shadow = object_word(object, BLITD_PROPERTY_SHADOW);
	if (!shadow && !object_word(object, BLITD_PROPERTY_SHADOW_BLUR))
		return;
	effects->shadow_color =
		color_premultiply((uint32_t)object_word(object, BLITD_PROPERTY_SHADOW_COLOR));
	effects->shadow =
		(int32_t)CLAMP(scale_evenly(shadow, geometry->scale), -MAX_SHADOW, MAX_SHADOW);
	effects->blur =
		blur_of((int32_t)MIN(object_scaled(object, BLITD_PROPERTY_SHADOW_BLUR, geometry->scale),
			(int64_t)BLUR_MOST * COORD_ONE));
}

static int32_t scale_along(const struct object *object, enum blitd_property axis)
{
	return (int32_t)MIN(
		number_scale(object_word(object, BLITD_PROPERTY_SCALE), object_word(object, axis)),
		INT32_MAX);
}

static void find_transform(
	const struct object *object, const struct geometry *geometry, struct effects *effects)
{
	int32_t scale_x = scale_along(object, BLITD_PROPERTY_SCALE_X);
	int32_t scale_y = scale_along(object, BLITD_PROPERTY_SCALE_Y);
	int32_t angle = offscreen_is_pose(object->resource.kind, BLITD_PROPERTY_ANGLE)
		? object_word(object, BLITD_PROPERTY_ANGLE) % (360 * NUMBER_ONE)
		: 0;
	effects->transformed = scale_x != NUMBER_ONE || scale_y != NUMBER_ONE || angle;
	if (!effects->transformed)
		return;
	struct offset anchor = object_anchor(object, geometry->size, geometry->scale);
	struct point pivot = {(int64_t)geometry->scroll_x * COORD_ONE + anchor.x,
		(int64_t)geometry->scroll_y * COORD_ONE + anchor.y};
	effects->collapsed = !transform_init(&effects->transform, pivot, scale_x, scale_y, angle);
}

bool effects_find(
	const struct object *object, const struct geometry *geometry, struct effects *effects)
{
	if (!object->container || !object->container->offscreen)
		return false;
	*effects = (struct effects){0};
	bool dressed = object_is_dressed(object);
	if (dressed)
		find_dress(object, geometry, effects);
	if (dressed || object->resource.kind != BLITD_KIND_SPRITE)
		find_transform(object, geometry, effects);
	return dressed || effects->transformed;
}

int64_t effects_cost(const struct effects *effects, struct rect content, int64_t screen)
{
	int64_t shown = MIN(rect_area(effects_bounds(effects, content)), screen);
	int64_t blurred = MIN(rect_area(rect_grow(content, blur_reach(effects->blur))), screen);
	return BUFFER_COST + shown * (effects->transformed ? SAMPLED_COST : 1) +
		(effects->shadow_color ? blurred * SHADOW_COST : 0);
}
