#include "daemon/scene/paint/presence.h"

#include <string.h>

#include "daemon/scene/paint/trace.h"

/* Of 255. A fainter veil than this would pass for nothing. */
#define LEAST_CHANGE 16
/* In pixels: enough to search one clear picture that fills a 4K screen. */
#define MAX_WORK (INT64_C(20) << 20)

struct search {
	const struct scene *scene;
	const struct account *account;
	struct paint_item *end; /* of those listed in the scene's scratch, from front to back */
	int64_t work;
};

static void list_children(struct search *search, const struct container *container,
	const struct context *parent, struct index_hit *hits)
{
	if (rect_empty(parent->clip))
		return;
	struct rect area = rect_move(parent->clip, -parent->x, -parent->y);
	for (size_t i = index_search(&container->index, area, hits); i-- > 0;) {
		const struct object *object = object_of_node(hits[i].node);
		if (object->resource.account != search->account)
			continue;
		struct context own = context_within(parent, object);
		if (object->container && !object_transform(object)) {
			own = context_of_content(own, object);
			list_children(search, object->container, &own, hits + i);
		}
		struct paint_item item;
		if (paint_item_init(&item, object, &own))
			*search->end++ = item;
	}
}

static bool shows(struct search *search, const struct paint_item *item)
{
	struct rect area = item->clip;
	for (int32_t y = area.y0; y < area.y1; y += TRACE_SIDE) {
		for (int32_t x = area.x0; x < area.x1 && search->work <= MAX_WORK; x += TRACE_SIDE) {
			struct rect patch = rect_intersect(rect_at(x, y, TRACE_SIDE, TRACE_SIDE), area);
			bool changed[TRACE_SIDE * TRACE_SIDE];
			memset(changed, false, (size_t)rect_area(patch));
			search->work += paint_item_trace(search->scene, item, patch, LEAST_CHANGE, changed);
			if (memchr(changed, true, (size_t)rect_area(patch)))
				return true;
		}
	}
	return false;
}

static const struct object *find_in(struct search *search, struct rect area)
{
	const struct scene *scene = search->scene;
	search->end = scene->items;
	list_children(search, &scene->top_level, &(struct context){.clip = area, .opacity = NUMBER_ONE},
		scene->hits);
	for (const struct paint_item *item = scene->items; item < search->end; item++)
		if (shows(search, item))
			return object_top_level(item->object);
	return NULL;
}

const struct object *scene_find_presence(
	const struct scene *scene, const struct account *account, struct rect area)
{
	struct search search = {scene, account};
	const struct object *top = NULL;
	for (size_t i = 0; i < scene->view_count; i++) {
		const struct object *found = find_in(&search, rect_intersect(area, scene->views[i].area));
		if (found && (!top || found->node.order > top->node.order))
			top = found;
	}
	return top;
}
