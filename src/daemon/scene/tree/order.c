/* The order of siblings: their ages, and walks through all objects as they are painted. */
#include "daemon/scene/private.h"

static size_t sorted_children(const struct object *parent, struct index_hit *hits)
{
	size_t count = 0;
	if (parent->container) {
		list_for_each (struct object, child, &parent->container->children, sibling_link)
			hits[count++] = (struct index_hit){child->node.order, &child->node};
	}
	index_sort(hits, count);
	return count;
}

static size_t gather_ages(const struct object *parent, struct index_hit *hits, size_t count)
{
	if (!parent->container)
		return count;
	list_for_each (struct object, child, &parent->container->children, sibling_link) {
		hits[count] = (struct index_hit){(uint32_t)child->node.order, &child->node};
		count = gather_ages(child, hits, count + 1);
	}
	return count;
}

void scene_close_age_gaps(struct scene *scene)
{
	size_t count = gather_ages(&scene->root, scene->hits, 0);
	index_sort(scene->hits, count);
	for (scene->next_age = 0; scene->next_age < count; scene->next_age++) {
		struct object *object = object_of_node(scene->hits[scene->next_age].node);
		object->node.order = object->node.order >> 32 << 32 | scene->next_age;
		resource_note_change(scene, &object->resource);
	}
}

void object_set_age(struct scene *scene, struct object *object, uint32_t age)
{
	age = MIN(age, UINT32_MAX / 2 + BLITD_MAX_ID);
	object->node.order = object->node.order >> 32 << 32 | age;
	scene->next_age = MAX(scene->next_age, age + 1);
}

static void visit_children(const struct object *parent, struct scene_place place,
	struct index_hit *hits, scene_visitor *visit, void *data)
{
	size_t count = sorted_children(parent, hits);
	for (size_t i = 0; i < count; i++) {
		const struct object *object = object_of_node(hits[i].node);
		struct scene_place own = {place.x + object->x, place.y + object->y, place.depth + 1};
		struct rect box = object_box(object);
		visit(data, object, (struct scene_place){own.x + box.x0, own.y + box.y0, own.depth});
		visit_children(object, own, hits + count, visit, data);
	}
}

void scene_visit(const struct scene *scene, scene_visitor *visit, void *data)
{
	if (scene->object_count)
		visit_children(&scene->root, (struct scene_place){.depth = -1}, scene->hits, visit, data);
}
