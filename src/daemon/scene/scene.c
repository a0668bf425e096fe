#include <stdlib.h>
#include <string.h>

#include "daemon/scene/layout/cost.h"
#include "daemon/scene/private.h"
#include "render/path/path.h"
#include "render/text/worker.h"

struct scene *scene_create(scene_damage_handler *damaged, void *data, int threads)
{
	struct scene *scene = raster_reserve_paths(threads) ? calloc(1, sizeof(*scene)) : NULL;
	if (scene)
		scene->text_worker = text_worker_create();
	if (!scene || !scene->text_worker) {
		free(scene);
		return NULL;
	}
	scene->damaged = damaged;
	scene->data = data;
	scene->workers = (size_t)threads;
	scene->root.container = &scene->top_level;
	container_init(&scene->top_level);
	list_init(&scene->tickers);
	timeline_init(&scene->timeline);
	list_init(&scene->cameras);
	list_init(&scene->key_takers);
	list_init(&scene->transients);
	scene->dirty_end = &scene->dirty;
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
	free(scene->items);
	free(scene);
}

void scene_set_views(struct scene *scene, const struct scene_view *views, size_t count)
{
	memcpy(scene->views, views, count * sizeof(*views));
	scene->view_count = count;
	costs_follow_views(scene);
	list_for_each (struct object, object, &scene->top_level.children, sibling_link)
		object_update(scene, object);
	scene_aim_cameras(scene);
}

const struct scene_view *scene_find_view(const struct scene *scene, const char *name)
{
	for (size_t i = 0; i < scene->view_count; i++)
		if (!*name || strcasecmp(scene->views[i].name, name) == 0)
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
	struct index_hit *hits = reallocarray(NULL, 2 * room, scene->workers * sizeof(*hits));
	struct paint_item *items = reallocarray(NULL, 2 * room, scene->workers * sizeof(*items));
	if (!hits || !items) {
		free(hits);
		free(items);
		return FAIL_NO_MEMORY(fault);
	}
	free(scene->hits);
	free(scene->items);
	scene->hits = hits;
	scene->items = items;
	scene->scratch_room = room;
	return true;
}

bool scene_admit(struct scene *scene, struct object *object, struct fault *fault)
{
	if (!scene_reserve_scratch(scene, scene->object_count + 1, fault))
		return false;
	scene->object_count++;
	object->clip = RECT_EVERYWHERE;
	object->node.order = scene->next_age++;
	return true;
}
