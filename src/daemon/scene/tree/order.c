#include "daemon/scene/tree/order.h"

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
	if (scene->next_age <= UINT32_MAX / 2 || scene->admitted != scene->object_count)
		return;
	size_t count = gather_ages(&scene->root, scene->hits, 0);
	index_sort(scene->hits, count);
	for (scene->next_age = 0; scene->next_age < count; scene->next_age++) {
		struct object *object = object_of_node(scene->hits[scene->next_age].node);
		object->node.order = object->node.order >> 32 << 32 | scene->next_age;
		resource_note_change(&object->resource);
	}
}

void object_set_age(struct object *object, uint32_t age)
{
	struct scene *scene = object_scene(object);
	age = MIN(age, UINT32_MAX / 2 + BLITD_MAX_ID);
	object->node.order = object->node.order >> 32 << 32 | age;
	scene->next_age = MAX(scene->next_age, age + 1);
}

struct visit {
	const struct account *account;
	scene_visitor *visitor;
	void *data;
};

static void visit_children(const struct visit *visit, const struct container *container,
	struct scene_place place, struct index_hit *hits)
{
	size_t count = 0;
	list_for_each (struct object, child, &container->children, sibling_link)
		if (child->resource.account == visit->account)
			hits[count++] = (struct index_hit){child->node.order, &child->node};
	index_sort(hits, count);
	for (size_t i = 0; i < count; i++) {
		const struct object *object = object_of_node(hits[i].node);
		const struct geometry *geometry = &object->geometry;
		struct scene_place own = {place.x + geometry->x, place.y + geometry->y, place.depth + 1};
		visit->visitor(visit->data, object,
			(struct scene_place){
				own.x + geometry->scroll_x, own.y + geometry->scroll_y, own.depth});
		if (object->container)
			visit_children(visit, object->container, own, hits + count);
	}
}

void scene_visit(const struct account *account, scene_visitor *visit, void *data)
{
	const struct scene *scene = account->scene;
	if (scene->object_count)
		visit_children(&(struct visit){account, visit, data}, &scene->top_level,
			(struct scene_place){.depth = -1}, scene->hits);
}
