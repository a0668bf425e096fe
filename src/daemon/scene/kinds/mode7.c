/* A floor in perspective. Its children stand on the map, scaled and ordered by their distance. */
#include "daemon/scene/kinds/box.h"
#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/layout/cost.h"
#include "daemon/scene/layout/locate.h"
#include "daemon/scene/time/timeline.h"
#include "daemon/scene/tree/changes.h"
#include "render/image/floor.h"
#include "render/pixel/color.h"
#include "util/trig.h"

/* A billboard's place in the order is its depth, as a small float, and then a byte of its z. */
#define MANTISSA_BITS 19
/* Billboards are charged at this many times their size. Nearer, they draw on cost_to_spare(). */
#define BILLBOARD_SCALE 2
#define NO_CUT 0 /* which is no billboard's place */

/* It is too large to lie in the object, whose state is a reference to it. */
struct mode7 {
	struct asset asset; /* first */
	struct object *plane;
	struct surface_use map, beyond;
	struct floor floor; /* but for its images, which publishing may replace */
	/* These keep its billboards within the user's paint limit. */
	struct ticker guard;
	uint32_t damages_seen; /* of its user's, at the last review */
	int32_t cut; /* billboards from this place in the order on are hidden; or NO_CUT */
};

/* NULL until it has been updated as a plane. */
static struct mode7 *mode7_of(const struct object *plane)
{
	return plane->impl == &mode7_impl ? plane->state.pointer : NULL;
}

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
	const struct mode7 *mode7 = mode7_of(plane);
	struct floor floor = mode7->floor;
	floor.map = mode7->map.surface ? &mode7->map.surface->pixels->image : NULL;
	floor.beyond = mode7->beyond.surface ? &mode7->beyond.surface->pixels->image : NULL;
	return floor;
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

static void mode7_place(const struct object *plane, const struct object *child,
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
	int32_t cut = mode7_of(plane) ? mode7_of(plane)->cut : NO_CUT;
	position->visible &= cut == NO_CUT || position->z < cut;
}

/* Whether it would show, were it not hidden. */
static bool is_in_view(const struct object *plane, const struct object *child)
{
	struct rect bounds = child->painted;
	if (child->container)
		bounds = rect_union(bounds, child->container->extent);
	return !rect_empty(rect_intersect(
		rect_move(bounds, child->geometry.x, child->geometry.y), plane->geometry.clip));
}

/* The place of the farthest billboard that, with those behind it, costs more than there is room
 * for. */
static int32_t find_cut(const struct object *plane, int64_t room)
{
	struct index_hit *hits = object_scene(plane)->hits;
	size_t count = 0;
	list_for_each (struct object, child, &plane->container->children, sibling_link)
		if (is_in_view(plane, child))
			hits[count++] = (struct index_hit){child->node.order, &child->node};
	index_sort(hits, count);

	struct scale charged = plane->container->basis.most.scale;
	for (size_t i = 0; i < count; i++) {
		const struct object *child = object_of_node(hits[i].node);
		struct scale scale = child->geometry.scale;
		if ((scale.x > charged.x || scale.y > charged.y) && (room -= cost_excess(child)) < 0)
			return child->geometry.z;
	}
	return NO_CUT;
}

/*
 * A camera can make any billboard fill the screen, and no commit need move it. Charging for that
 * would allow only a handful, so the nearest are hidden while they take the user past its limit.
 */
static int64_t review(struct ticker *ticker, int64_t now)
{
	struct mode7 *mode7 = CONTAINER_OF(ticker, struct mode7, guard);
	struct object *plane = mode7->plane;
	const struct account *account = plane->resource.account;
	if (!plane->container || object_is_being_edited(plane) ||
		(mode7->cut == NO_CUT && mode7->damages_seen == account->damages))
		return SCENE_NEVER;
	int32_t cut = find_cut(plane, MAX(cost_to_spare(account), 0) / account->planes);
	if (cut != mode7->cut) {
		mode7->cut = cut;
		object_mark(plane, DIRTY_LAYOUT | DIRTY_PAINT);
	}
	mode7->damages_seen = account->damages;
	return SCENE_NEVER;
}

static void mode7_destroy(struct asset *asset)
{
	struct mode7 *mode7 = (struct mode7 *)asset;
	account_free(mode7->plane->resource.account, mode7, sizeof(*mode7));
}

static enum work mode7_prepare(const struct object *plane, struct preparing *preparing)
{
	static const struct asset_impl impl = {.destroy = mode7_destroy};
	if (mode7_of(plane) || preparing->prepared)
		return WORK_DONE;
	struct mode7 *mode7 = account_alloc(plane->resource.account, sizeof(*mode7), preparing->fault);
	if (!mode7)
		return WORK_FAILED;
	*mode7 = (struct mode7){{&impl, 1, ASSET_READY}, (struct object *)plane, .guard.tick = review};
	preparing->prepared = &mode7->asset;
	return WORK_DONE;
}

static struct shape mode7_update(struct object *plane, struct asset *prepared)
{
	const struct geometry *geometry = &plane->geometry;
	if (prepared) {
		plane->state.pointer = asset_ref(prepared);
		ticker_start(object_timeline(plane), &mode7_of(plane)->guard);
		plane->resource.account->planes++;
	}
	struct mode7 *mode7 = mode7_of(plane);
	surface_use_set(&mode7->map, plane, object_surface(plane, BLITD_PROPERTY_SURFACE));
	surface_use_set(&mode7->beyond, plane, object_surface(plane, BLITD_PROPERTY_BEYOND));
	mode7->floor = (struct floor){
		.view = view_of(plane, geometry->size, geometry->scale),
		.background = color_premultiply((uint32_t)object_word(plane, BLITD_PROPERTY_BACKGROUND)),
		.wrap = (uint8_t)object_word(plane, BLITD_PROPERTY_WRAP),
		.filter = (uint8_t)object_word(plane, BLITD_PROPERTY_FILTER),
	};
	struct floor floor = floor_of(plane);
	return (struct shape){floor_bounds(&floor.view), floor_opaque(&floor)};
}

static void mode7_paint(const struct object *plane, const struct painting *painting)
{
	struct floor floor = floor_of(plane);
	raster_floor(&painting->canvas, &floor, painting->opacity);
}

/* Any pixel of a map that repeats can show anywhere on the floor. */
static bool mode7_damage(
	const struct object *plane, const struct surface_use *use, struct rect part, int64_t effort)
{
	return false;
}

static void mode7_finish(struct object *plane)
{
	struct mode7 *mode7 = mode7_of(plane);
	surface_use_set(&mode7->map, plane, NULL);
	surface_use_set(&mode7->beyond, plane, NULL);
	ticker_stop(&mode7->guard);
	plane->resource.account->planes--;
	asset_unref(&mode7->asset);
}

static int64_t mode7_cost(const struct object *plane, const struct costing *costing)
{
	return box_cost(plane, costing) * SAMPLED_COST;
}

const struct object_impl mode7_impl = {
	.arrange = mode7_arrange,
	.place = mode7_place,
	.prepare = mode7_prepare,
	.cost = mode7_cost,
	.moves_children = true,
	.child_scale = BILLBOARD_SCALE,
	.update = mode7_update,
	.paint = mode7_paint,
	.damage = mode7_damage,
	.finish = mode7_finish,
};
