#include <stdlib.h>
#include <string.h>

#include "scene/private.h"
#include "text/worker.h"

struct scene *scene_create(scene_damage_handler *damaged, void *data, int threads)
{
	struct scene *scene = calloc(1, sizeof(*scene));
	if (scene)
		scene->text_worker = text_worker_create();
	if (!scene || !scene->text_worker) {
		free(scene);
		return NULL;
	}
	scene->damaged = damaged;
	scene->data = data;
	scene->lanes = (size_t)threads;
	scene->root_annex.container = &scene->top_level;
	scene->root.annex = &scene->root_annex;
	container_init(&scene->top_level);
	list_init(&scene->tickers);
	timeline_init(&scene->timeline);
	list_init(&scene->cameras);
	list_init(&scene->key_takers);
	scene->touched_end = &scene->touched;
	return scene;
}

void scene_destroy(struct scene *scene)
{
	if (!scene)
		return;
	text_worker_destroy(scene->text_worker);
	index_finish(&scene->top_level.index);
	buffer_finish(&scene->undo);
	buffer_finish(&scene->old_costs);
	free(scene->hits);
	free(scene->strokes);
	free(scene);
}

void scene_set_views(struct scene *scene, const struct scene_view *views, size_t count)
{
	memcpy(scene->views, views, count * sizeof(*views));
	scene->view_count = count;
	list_for_each (struct object, object, &scene->top_level.children, sibling_link)
		object_update(scene, object);
	scene_aim_cameras(scene);
}

const struct scene_view *scene_find_view(const struct scene *scene, const char *name)
{
	for (size_t i = 0; i < scene->view_count; i++)
		if (!*name || strcmp(scene->views[i].name, name) == 0)
			return &scene->views[i];
	return NULL;
}

void scene_set_watcher(struct scene *scene, const struct scene_watcher *watcher, void *data)
{
	scene->watcher = watcher;
	scene->watcher_data = data;
}

size_t scene_object_count(const struct scene *scene)
{
	return scene->object_count;
}

/* Only the pages that a paint reaches are ever resident. */
bool scene_reserve_scratch(struct scene *scene, size_t count, struct fault *fault)
{
	if (count <= scene->scratch_room)
		return true;
	size_t room = MAX(scene->scratch_room * 2, count + 64);
	struct index_hit *hits = reallocarray(NULL, 2 * room, scene->lanes * sizeof(*hits));
	struct stroke *strokes = reallocarray(NULL, room, scene->lanes * sizeof(*strokes));
	if (!hits || !strokes) {
		free(hits);
		free(strokes);
		return FAIL_NO_MEMORY(fault);
	}
	free(scene->hits);
	free(scene->strokes);
	scene->hits = hits;
	scene->strokes = strokes;
	scene->scratch_room = room;
	return true;
}

bool scene_admit(struct scene *scene, struct object *object, struct fault *fault)
{
	if (!scene_reserve_scratch(scene, scene->object_count + 1, fault))
		return false;
	scene->object_count++;
	object->annex = (struct annex *)&no_annex;
	object->node.order = scene->next_age++;
	return true;
}

static size_t sorted_children(const struct object *parent, struct index_hit *hits)
{
	size_t count = 0;
	if (parent->annex->container) {
		list_for_each (struct object, child, &parent->annex->container->children, sibling_link)
			hits[count++] = (struct index_hit){child->node.order, &child->node};
	}
	index_sort(hits, count);
	return count;
}

static size_t gather_ages(const struct object *parent, struct index_hit *hits, size_t count)
{
	if (!parent->annex->container)
		return count;
	list_for_each (struct object, child, &parent->annex->container->children, sibling_link) {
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
