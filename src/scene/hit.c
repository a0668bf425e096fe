#include "scene/hit.h"

#include "scene/private.h"

static bool is_transformed(const struct object *object)
{
	return object->resource.kind == BLITD_KIND_SPRITE &&
		(object_word(object, BLITD_PROPERTY_ANGLE) ||
			object_word(object, BLITD_PROPERTY_SCALE) != NUMBER_ONE ||
			object_word(object, BLITD_PROPERTY_SCALE_X) != NUMBER_ONE ||
			object_word(object, BLITD_PROPERTY_SCALE_Y) != NUMBER_ONE);
}

struct rect object_touch_area(const struct object *object)
{
	if (object->input == BLITD_INPUT_NONE || object->input == BLITD_INPUT_KEYS)
		return (struct rect){0};
	return is_transformed(object) ? object->painted
								  : rect_intersect(object_box(object), object->annex->clip);
}

void object_follow_input(struct scene *scene, struct object *object, enum blitd_input input)
{
	if (object->input == BLITD_INPUT_KEYS || object->input == BLITD_INPUT_ALL)
		list_remove(&object->annex->key_link);
	object->input = input;
	if (input == BLITD_INPUT_KEYS || input == BLITD_INPUT_ALL)
		list_append(&scene->key_takers, &object->annex->key_link);
}

static struct rect pixel_at(struct position at)
{
	return rect_at(at.x >> 8, at.y >> 8, 1, 1);
}

static struct object *hit_children(
	const struct container *container, struct rect pixel, struct index_hit *hits)
{
	for (size_t i = index_search(&container->index, pixel, hits); i-- > 0;) {
		struct object *object = object_of_node(hits[i].node), *child = NULL;
		struct rect own = rect_move(pixel, -object->x, -object->y);
		if (object->annex->container)
			child = hit_children(object->annex->container, own, hits + i);
		if (child)
			return child;
		if (rect_contains(object_touch_area(object), own))
			return object;
	}
	return NULL;
}

struct object *scene_hit(const struct scene *scene, struct position at)
{
	return scene->object_count ? hit_children(&scene->top_level, pixel_at(at), scene->hits) : NULL;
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

struct object *scene_key_focus(const struct scene *scene)
{
	struct object *top = NULL;
	list_for_each (struct annex, annex, &scene->key_takers, key_link)
		if (object_visible(annex->object) && (!top || painted_after(annex->object, top)))
			top = annex->object;
	return top;
}

bool object_takes_touches(const struct object *object)
{
	return object->resource.live && object_visible(object) &&
		(object->input == BLITD_INPUT_TOUCH || object->input == BLITD_INPUT_ALL);
}

bool object_is_at(const struct object *object, struct position at)
{
	struct rect area = object_touch_area(object);
	for (; object->parent; object = object->parent)
		area = rect_intersect(rect_move(area, object->x, object->y), object->node.bounds);
	return rect_contains(area, pixel_at(at));
}

static int32_t to_units(int64_t coord, int32_t scale)
{
	return (int32_t)CLAMP(coord * NUMBER_ONE / MAX(scale, 1), INT32_MIN, INT32_MAX);
}

struct position object_localise(
	const struct scene *scene, const struct object *object, struct position at)
{
	struct site site;
	object_find_site(scene, object, &site);
	int64_t x = site.inner.area.x0, y = site.inner.area.y0;
	for (; object->parent; object = object->parent) {
		x += object->x;
		y += object->y;
	}
	return (struct position){to_units(at.x - x * COORD_ONE, site.inner.scale.x),
		to_units(at.y - y * COORD_ONE, site.inner.scale.y)};
}
