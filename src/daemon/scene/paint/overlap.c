/*
 * All that shows near the object is listed once. The object's own parts are then indexed, and each
 * of the others is tried against the parts that it touches.
 */
#include "daemon/scene/paint/overlap.h"

#include <stdlib.h>

#include "daemon/scene/paint/buffers.h"
#include "daemon/scene/paint/trace.h"

/* In pixels: enough to compare two objects that fill a 4K screen. */
#define MAX_WORK (INT64_C(1) << 26)
#define PAIR_COST 64
/* What each such pixel takes of a budget, since it is painted, read back and compared. */
#define TRACE_COST 8

struct part {
	struct index_node node;
	struct paint_item item;
};

struct overlap_search {
	const struct scene *scene;
	const struct object *subject;
	struct buffer parts; /* struct part: the subject and its descendants */
	struct buffer others; /* struct paint_item */
	struct index index; /* of the parts */
	struct index_hit *hits;
	int64_t work;
	bool by_pixel;
	/* How far it has come: which of the others, which of the parts under that, and which patch. */
	size_t other, hit, hit_count;
	int64_t patch;
};

/* The nearest ancestor that has a transform, or else the root. The search stays inside that. */
static const struct object *plane_of(const struct object *object)
{
	do
		object = object->parent;
	while (object->parent && !object_transform(object));
	return object;
}

static struct context context_of(const struct object *object, const struct object *plane)
{
	if (object == plane)
		return (struct context){
			plane->parent ? plane->geometry.clip : RECT_EVERYWHERE, .opacity = NUMBER_ONE};
	struct context parent = context_of(object->parent, plane),
				   own = context_within(&parent, object);
	return object_transform(object) ? own : context_of_content(own, object);
}

static bool is_above(const struct object *object, const struct object *below)
{
	while (below && below != object)
		below = below->parent;
	return below != NULL;
}

static bool list_object(struct overlap_search *search, const struct object *object,
	const struct context *own, bool in_subject)
{
	struct paint_item item;
	if (!paint_item_init(&item, object, own))
		return true;
	if (in_subject) {
		struct part *part = buffer_add(&search->parts, sizeof(*part));
		if (part)
			*part = (struct part){.item = item};
		return part != NULL;
	}
	if (object->container && is_above(object, search->subject))
		return true;
	struct paint_item *other = buffer_add(&search->others, sizeof(*other));
	if (other)
		*other = item;
	return other != NULL;
}

/* Returns false when out of memory. */
static bool list_children(struct overlap_search *search, const struct container *container,
	const struct context *parent, bool in_subject, struct index_hit *hits)
{
	if (rect_empty(parent->clip))
		return true;
	size_t count =
		index_search(&container->index, rect_move(parent->clip, -parent->x, -parent->y), hits);
	search->work += (int64_t)count * PAIR_COST;
	for (size_t i = 0; i < count; i++) {
		const struct object *object = object_of_node(hits[i].node);
		if (object->resource.account != search->subject->resource.account)
			continue;
		struct context own = context_within(parent, object);
		bool whole = object_transform(object);
		if (!whole)
			own = context_of_content(own, object);
		bool within = in_subject || object == search->subject;
		if (!list_object(search, object, &own, within) ||
			(object->container && !whole &&
				!list_children(search, object->container, &own, within, hits + count)))
			return false;
	}
	return true;
}

static bool index_parts(struct overlap_search *search)
{
	struct part *parts = search->parts.data;
	size_t count = search->parts.size / sizeof(*parts);
	for (size_t i = 0; i < count; i++)
		index_place(&search->index, &parts[i].node, parts[i].item.clip);
	search->hits = reallocarray(NULL, 2 * count + 1, sizeof(*search->hits));
	return search->hits != NULL;
}

struct overlap_search *overlap_search_create(const struct object *object, bool by_pixel)
{
	struct overlap_search *search = malloc(sizeof(*search));
	if (!search)
		return NULL;
	struct scene *scene = object_scene(object);
	scene_prepare_paint(scene);
	*search = (struct overlap_search){scene, object, .by_pixel = by_pixel};
	index_init(&search->index);
	const struct object *plane = plane_of(object);
	struct context root = {.clip = context_of(object, plane).clip, .opacity = NUMBER_ONE};
	if (list_children(search, plane->container, &root, false, scene->hits) && index_parts(search))
		return search;
	overlap_search_destroy(search);
	return NULL;
}

void overlap_search_destroy(struct overlap_search *search)
{
	if (!search)
		return;
	index_finish(&search->index);
	buffer_finish(&search->parts);
	buffer_finish(&search->others);
	free(search->hits);
	free(search);
}

/* Out of view, a transformed object has no buffer, and is judged by its bounds. */
static bool has_pixels(const struct paint_item *item)
{
	return item->type != PAINT_TRANSFORMED || object_offscreen(item->object)->pixels;
}

static bool share_a_pixel(struct overlap_search *search, const struct paint_item *a,
	const struct paint_item *b, struct rect patch)
{
	bool by_a[TRACE_SIDE * TRACE_SIDE] = {0}, by_b[TRACE_SIDE * TRACE_SIDE] = {0};
	search->work += paint_item_trace(search->scene, a, patch, 1, by_a);
	search->work += paint_item_trace(search->scene, b, patch, 1, by_b);
	for (int64_t i = 0; i < rect_area(patch); i++)
		if (by_a[i] && by_b[i])
			return true;
	return false;
}

/* Compares one patch of one part with `other`. Returns whether they are now known to overlap. */
static bool step(struct overlap_search *search, const struct paint_item *other)
{
	if (!search->hit_count) {
		search->hit_count = index_search(&search->index, other->clip, search->hits);
		search->work += (int64_t)(search->hit_count + 1) * PAIR_COST;
		return search->hit_count && !search->by_pixel;
	}
	const struct part *part = CONTAINER_OF(search->hits[search->hit].node, struct part, node);
	struct rect area = rect_intersect(part->item.clip, other->clip);
	int64_t columns = (rect_width(area) + TRACE_SIDE - 1) / TRACE_SIDE, number = search->patch++;
	struct rect patch = rect_intersect(area,
		rect_at(area.x0 + (int32_t)(number % columns) * TRACE_SIDE,
			area.y0 + (int32_t)(number / columns) * TRACE_SIDE, TRACE_SIDE, TRACE_SIDE));
	if (patch.x1 == area.x1 && patch.y1 == area.y1) {
		search->hit++;
		search->patch = 0;
	}
	return !has_pixels(&part->item) || !has_pixels(other) ||
		share_a_pixel(search, &part->item, other, patch);
}

enum work overlap_search_next(struct overlap_search *search, const struct object **found,
	int64_t *budget, struct fault *fault)
{
	*found = NULL;
	while (!*found && search->other < search->others.size / sizeof(struct paint_item)) {
		if (*budget <= 0)
			return WORK_LEFT;
		const struct paint_item *other = (struct paint_item *)search->others.data + search->other;
		int64_t before = search->work;
		if (step(search, other))
			*found = other->object;
		*budget -= (search->work - before) * TRACE_COST;
		if (search->work > MAX_WORK) {
			fault_set(fault, BLITD_ERROR_LIMIT, "id",
				"there is too much to compare; ask about a smaller object%s",
				search->by_pixel ? ", or by box" : "");
			return WORK_FAILED;
		}
		if (*found || search->hit == search->hit_count) {
			search->other++;
			search->hit = search->hit_count = 0;
			search->patch = 0;
		}
	}
	return WORK_DONE;
}
