#include "daemon/scene/paint/hit.h"

#include "daemon/scene/paint/presence.h"

/* Users further down than this many are not heard. */
#define MAX_RIVALS 64
/* In pixels: a touch between the letters of a label is still near them. */
#define NEAR 24

static struct rect pixel_at(struct offset at)
{
	return rect_at(at.x >> 8, at.y >> 8, 1, 1);
}

static int depth_of(const struct object *object)
{
	int depth = 0;
	while ((object = object->parent))
		depth++;
	return depth;
}

static bool painted_after(const struct object *a, const struct object *b)
{
	int deeper = depth_of(a) - depth_of(b);
	for (int i = deeper; i > 0; i--)
		a = a->parent;
	for (int i = deeper; i < 0; i++)
		b = b->parent;
	if (a == b)
		return deeper > 0;
	while (a->parent != b->parent) {
		a = a->parent;
		b = b->parent;
	}
	return a->node.order > b->node.order;
}

/* Each user's topmost object that asks for some input, from the top down. */
struct rivals {
	struct object *objects[MAX_RIVALS];
	size_t count;
};

static void rivals_add(struct rivals *rivals, struct object *object)
{
	struct object **objects = rivals->objects;
	size_t i = 0;
	while (i < rivals->count && objects[i]->resource.account != object->resource.account)
		i++;
	/* It takes the place of its user's, or a new one, or else that of the last. */
	i = MIN(i, MAX_RIVALS - 1);
	if (i == rivals->count)
		rivals->count++;
	else if (!painted_after(object, objects[i]))
		return;
	for (; i > 0 && painted_after(object, objects[i - 1]); i--)
		objects[i] = objects[i - 1];
	objects[i] = object;
}

/*
 * Going down from the top, the first user that has both asked and shown itself in the area. So
 * asking from above gains nothing for a user whose pixels lie below another's. NULL if none shows.
 */
static struct object *best_seen(
	const struct scene *scene, const struct rivals *rivals, struct rect area)
{
	struct object *best = NULL;
	uint64_t best_order = 0;
	for (size_t i = 0; i < rivals->count; i++) {
		struct object *object = rivals->objects[i];
		uint64_t asks = object_top_level(object)->node.order;
		if (best && asks < best_order)
			break;
		const struct object *seen = scene_find_presence(scene, object->resource.account, area);
		if (seen && (!best || seen->node.order > best_order)) {
			best = object;
			best_order = MIN(asks, seen->node.order);
		}
	}
	return best;
}

/* By the first of the areas in which any of them shows. Failing that, the topmost wins. */
static struct object *choose(
	const struct scene *scene, const struct rivals *rivals, const struct rect *areas, size_t count)
{
	for (size_t i = 0; i < count && rivals->count > 1; i++) {
		struct object *best = best_seen(scene, rivals, areas[i]);
		if (best)
			return best;
	}
	return rivals->count ? rivals->objects[0] : NULL;
}

/* The topmost of an object and its descendants. The pixel is in its parent's coordinates. */
static struct object *hit(struct object *object, struct rect pixel, struct index_hit *hits)
{
	struct rect own = rect_move(pixel, -object->geometry.x, -object->geometry.y);
	const struct container *container = object->container;
	for (size_t i = container ? index_search(&container->index, own, hits) : 0; i-- > 0;) {
		struct object *child = hit(object_of_node(hits[i].node), own, hits + i);
		if (child)
			return child;
	}
	return rect_contains(object_touch_area(object), own) ? object : NULL;
}

struct object *scene_hit(const struct scene *scene, struct offset at)
{
	if (!scene->object_count)
		return NULL;
	struct rect pixel = pixel_at(at);
	struct rivals rivals = {0};
	for (size_t i = index_search(&scene->top_level.index, pixel, scene->hits); i-- > 0;) {
		struct object *object = hit(object_of_node(scene->hits[i].node), pixel, scene->hits + i);
		if (object)
			rivals_add(&rivals, object);
	}
	const struct rect areas[] = {pixel,
		rect_at(pixel.x0 - NEAR, pixel.y0 - NEAR, 2 * NEAR + 1, 2 * NEAR + 1), RECT_EVERYWHERE};
	return choose(scene, &rivals, areas, LENGTH(areas));
}

struct object *scene_key_focus(const struct scene *scene)
{
	struct rivals rivals = {0};
	list_for_each (struct object, object, &scene->key_takers, key_link)
		if (object_visible(object))
			rivals_add(&rivals, object);
	return choose(scene, &rivals, &RECT_EVERYWHERE, 1);
}

bool object_takes_touches(const struct object *object)
{
	return object->resource.live && object_visible(object) &&
		(object->input == BLITD_INPUT_TOUCH || object->input == BLITD_INPUT_ALL);
}

bool object_is_at(const struct object *object, struct offset at)
{
	struct rect area = object_touch_area(object);
	for (; object->parent; object = object->parent)
		area = rect_intersect(
			rect_move(area, object->geometry.x, object->geometry.y), object->node.bounds);
	return rect_contains(area, pixel_at(at));
}

static int32_t to_units(int64_t coord, int32_t scale)
{
	return (int32_t)CLAMP(coord * NUMBER_ONE / MAX(scale, 1), INT32_MIN, INT32_MAX);
}

struct offset object_localise(const struct object *object, struct offset at)
{
	const struct parent_box *inner = &object->geometry.inner;
	int64_t x = inner->area.x0, y = inner->area.y0;
	for (; object->parent; object = object->parent) {
		x += object->geometry.x;
		y += object->geometry.y;
	}
	return (struct offset){to_units(at.x - x * COORD_ONE, inner->scale.x),
		to_units(at.y - y * COORD_ONE, inner->scale.y)};
}
