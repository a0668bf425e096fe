/* A floor in perspective. Its children stand on the map, scaled and ordered by their distance. */
#include "daemon/scene/layout/cost.h"
#include "daemon/scene/private.h"
#include "daemon/scene/time/ticker.h"
#include "render/image/floor.h"
#include "render/pixel/color.h"
#include "util/trig.h"

/* A billboard's place in the order is its depth, as a small float, and then a byte of its z. */
#define MANTISSA_BITS 19
#define NO_CUT 0 /* which is no billboard's place */

/* Keeps its billboards within the user's paint limit. */
struct guard {
	struct ticker ticker;
	uint32_t damages_seen; /* of its user's, at the last review */
	int32_t cut; /* billboards from this place in the order on are hidden; or NO_CUT */
};

struct mode7 {
	struct surface_use map, beyond;
	struct scale scale;
	struct guard guard;
};

/* A length along the map, in 24.8. A fraction is of the map's size. */
static int32_t along_map(const struct object *object, enum blitd_property id, int32_t side)
{
	int64_t length = object_length(object, id, side, NUMBER_ONE);
	return (int32_t)CLAMP(length, INT32_MIN, INT32_MAX);
}

static struct offset on_map(const struct object *plane, const struct object *object,
	enum blitd_property x, enum blitd_property y)
{
	const struct surface *map = object_surface(plane, BLITD_PROPERTY_SURFACE);
	return (struct offset){along_map(object, x, map ? map->pixels->image.width : 0),
		along_map(object, y, map ? map->pixels->image.height : 0)};
}

/* Heights grow with the scale down, where the rest of the view follows the scale across. */
static int32_t stretched(int32_t height, struct scale scale)
{
	return (int32_t)MIN((int64_t)height * scale.y / MAX(scale.x, 1), INT32_MAX);
}

static struct floor_view view_of(const struct object *plane, struct size size, struct scale scale)
{
	struct offset camera = on_map(plane, plane, BLITD_PROPERTY_CAMERA_X, BLITD_PROPERTY_CAMERA_Y);
	int32_t angle = object_word(plane, BLITD_PROPERTY_ANGLE);
	int64_t focus = object_value(plane, BLITD_PROPERTY_FOCUS)
		? object_length(plane, BLITD_PROPERTY_FOCUS, size.width, scale.x) / (COORD_ONE / 2)
		: size.width;
	const int64_t far = (int64_t)OBJECT_REACH * COORD_ONE;
	int64_t horizon = object_length(plane, BLITD_PROPERTY_HORIZON, size.height, scale.y);
	return (struct floor_view){
		.x = camera.x,
		.y = camera.y,
		.sin = trig_sin(angle),
		.cos = trig_cos(angle),
		.altitude = stretched(object_word(plane, BLITD_PROPERTY_ALTITUDE), scale),
		.focus = (int32_t)CLAMP(focus, 0, (int64_t)FLOOR_REACH * 2),
		.width = size.width,
		.horizon = coord_to_pixel(CLAMP(horizon, -far, far)),
	};
}

static struct floor floor_of(const struct object *plane)
{
	const struct mode7 *mode7 = OBJECT_STATE(const struct mode7, plane);
	return (struct floor){
		.view = view_of(plane, plane->size, mode7->scale),
		.map = mode7->map.surface ? &mode7->map.surface->pixels->image : NULL,
		.beyond = mode7->beyond.surface ? &mode7->beyond.surface->pixels->image : NULL,
		.background = color_premultiply((uint32_t)object_word(plane, BLITD_PROPERTY_BACKGROUND)),
		.wrap = (uint8_t)object_word(plane, BLITD_PROPERTY_WRAP),
		.filter = (uint8_t)object_word(plane, BLITD_PROPERTY_FILTER),
	};
}

static void mode7_arrange(const struct object *plane, struct geometry *geometry)
{
	geometry->clip = rect_intersect(geometry->clip, geometry->inner.area);
}

static int32_t order_of(int64_t depth, int32_t z)
{
	int zeros = __builtin_clzll((uint64_t)depth), exponent = 63 - 16 - zeros;
	int64_t mantissa = (int64_t)((uint64_t)depth << (zeros + 1) >> (64 - MANTISSA_BITS));
	int64_t distance = (int64_t)exponent << MANTISSA_BITS | mantissa;
	return (int32_t)(INT32_MAX - INT8_MAX - distance * 256 + CLAMP(z, INT8_MIN, INT8_MAX));
}

static bool sight_of(const struct object *plane, const struct object *child,
	const struct parent_box *inner, struct floor_sight *sight)
{
	struct size size = {rect_width(inner->area), rect_height(inner->area)};
	struct floor_view view = view_of(plane, size, inner->scale);
	struct offset place = on_map(plane, child, BLITD_PROPERTY_X, BLITD_PROPERTY_Y);
	return floor_project(&view, place.x, place.y, sight);
}

static void mode7_hold(const struct object *plane, const struct object *child,
	const struct parent_box *inner, struct position *position)
{
	struct floor_sight sight;
	if (!sight_of(plane, child, inner, &sight)) {
		position->visible = false;
		return;
	}
	position->x = sight.x;
	position->y = sight.y;
	position->scale = (struct scale){sight.scale, stretched(sight.scale, inner->scale)};
	position->z = order_of(sight.depth, position->z);
	int32_t cut =
		plane->kind == BLITD_KIND_MODE7 ? OBJECT_STATE(struct mode7, plane)->guard.cut : NO_CUT;
	position->visible &= cut == NO_CUT || position->z < cut;
}

/* Whether it would show, were it not hidden. */
static bool is_in_view(const struct object *plane, const struct object *child)
{
	struct rect bounds = child->painted;
	if (child->container)
		bounds = rect_union(bounds, child->container->extent);
	return !rect_empty(rect_intersect(rect_move(bounds, child->x, child->y), plane->clip));
}

/* The place of the farthest billboard that, with those behind it, costs more than there is room
 * for. */
static int32_t find_cut(const struct scene *scene, const struct object *plane, int64_t room)
{
	size_t count = 0;
	list_for_each (struct object, child, &plane->container->children, sibling_link)
		if (is_in_view(plane, child))
			scene->hits[count++] = (struct index_hit){child->node.order, &child->node};
	index_sort(scene->hits, count);

	const struct parent_box *inner = &plane->container->inner;
	const struct envelope estimated = cost_envelope(plane, cost_envelope_around(scene, plane));
	for (size_t i = 0; i < count; i++) {
		const struct object *child = object_of_node(scene->hits[i].node);
		struct floor_sight sight;
		if (!sight_of(plane, child, inner, &sight))
			continue;
		struct envelope real = estimated;
		real.scale = MAX(sight.scale, stretched(sight.scale, inner->scale));
		if (real.scale > estimated.scale && (room -= cost_excess(scene, child, real)) < 0)
			return order_of(sight.depth, object_word(child, BLITD_PROPERTY_Z));
	}
	return NO_CUT;
}

/*
 * A camera can make any billboard fill the screen, and no commit need move it. Charging for that
 * would allow only a handful, so the nearest are hidden while they take the user past its limit.
 */
static int64_t review(struct scene *scene, struct ticker *ticker)
{
	struct guard *guard = CONTAINER_OF(ticker, struct guard, ticker);
	struct object *plane =
		CONTAINER_OF(CONTAINER_OF(guard, struct mode7, guard), struct object, state);
	const struct account *account = plane->resource.account;
	if (!plane->container || (guard->cut == NO_CUT && guard->damages_seen == account->damages))
		return SCENE_NEVER;
	int32_t cut = find_cut(scene, plane, MAX(cost_to_spare(scene, account), 0) / account->planes);
	if (cut != guard->cut) {
		guard->cut = cut;
		object_update(scene, plane);
	}
	guard->damages_seen = account->damages;
	return SCENE_NEVER;
}

static struct shape mode7_update(
	struct scene *scene, struct object *plane, const struct geometry *geometry)
{
	struct mode7 *mode7 = OBJECT_STATE(struct mode7, plane);
	surface_use_set(&mode7->map, plane, object_surface(plane, BLITD_PROPERTY_SURFACE));
	surface_use_set(&mode7->beyond, plane, object_surface(plane, BLITD_PROPERTY_BEYOND));
	mode7->scale = geometry->scale;
	struct guard *guard = &mode7->guard;
	if (!guard->ticker.tick) {
		guard->ticker.tick = review;
		ticker_start(scene, &guard->ticker);
		plane->resource.account->planes++;
	}
	struct floor floor = floor_of(plane);
	return (struct shape){floor_bounds(&floor.view), floor_opaque(&floor)};
}

static void mode7_paint(const struct object *plane, const struct painting *painting)
{
	struct floor floor = floor_of(plane);
	raster_floor(&painting->canvas, &floor, painting->opacity);
}

/* Any pixel of a map that repeats can show anywhere on the floor. */
static bool mode7_damage(const struct scene *scene, const struct object *plane,
	const struct surface_use *use, struct rect part, int64_t effort)
{
	return false;
}

static void mode7_finish(struct object *plane)
{
	struct mode7 *mode7 = OBJECT_STATE(struct mode7, plane);
	surface_use_set(&mode7->map, plane, NULL);
	surface_use_set(&mode7->beyond, plane, NULL);
	ticker_stop(&mode7->guard.ticker);
	plane->resource.account->planes--;
}

const struct object_impl mode7_impl = {
	.arrange = mode7_arrange,
	.hold = mode7_hold,
	.moves_children = true,
	.update = mode7_update,
	.paint = mode7_paint,
	.damage = mode7_damage,
	.finish = mode7_finish,
};
