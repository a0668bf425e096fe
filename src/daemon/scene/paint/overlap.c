/*
 * All that shows near the object is listed once. The object's own parts are then indexed, and each
 * of the others is tried against the parts that it touches.
 */
#include "daemon/scene/paint/overlap.h"

#include <stdlib.h>

#include "daemon/scene/paint/trace.h"

/* In pixels: enough to compare two objects that fill a 4K screen. */
#define MAX_WORK (INT64_C(1) << 26)
#define PAIR_COST 64

struct part {
	struct index_node node;
	struct paint_item item;
};

struct search {
	const struct scene *scene;
	const struct object *subject;
	struct buffer parts; /* struct part: the subject and its descendants */
	struct buffer others; /* struct paint_item */
	struct index index; /* of the parts */
	struct index_hit *hits;
	int64_t work;
};

static struct context context_of(const struct object *object)
{
	if (!object->parent)
		return (struct context){.clip = RECT_EVERYWHERE, .opacity = NUMBER_ONE};
	struct context parent = context_of(object->parent);
	return context_within(&parent, object);
}

static bool is_above(const struct object *object, const struct object *below)
{
	while (below && below != object)
		below = below->parent;
	return below != NULL;
}

static bool list_object(
	struct search *search, const struct object *object, const struct context *own, bool in_subject)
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
static bool list_children(struct search *search, const struct container *container,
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
		bool within = in_subject || object == search->subject;
		if (!list_object(search, object, &own, within) ||
			(object->container &&
				!list_children(search, object->container, &own, within, hits + count)))
			return false;
	}
	return true;
}

static bool index_parts(struct search *search)
{
	struct part *parts = search->parts.data;
	size_t count = search->parts.size / sizeof(*parts);
	for (size_t i = 0; i < count; i++)
		index_place(&search->index, &parts[i].node, parts[i].item.clip);
	search->hits = reallocarray(NULL, 2 * count + 1, sizeof(*search->hits));
	return search->hits != NULL;
}

static bool share_a_pixel(
	struct search *search, const struct paint_item *a, const struct paint_item *b)
{
	struct rect area = rect_intersect(a->clip, b->clip);
	for (int32_t y = area.y0; y < area.y1 && search->work <= MAX_WORK; y += TRACE_SIDE) {
		for (int32_t x = area.x0; x < area.x1 && search->work <= MAX_WORK; x += TRACE_SIDE) {
			struct rect patch = rect_intersect(rect_at(x, y, TRACE_SIDE, TRACE_SIDE), area);
			bool by_a[TRACE_SIDE * TRACE_SIDE] = {0}, by_b[TRACE_SIDE * TRACE_SIDE] = {0};
			search->work += paint_item_trace(search->scene, a, patch, 1, by_a);
			search->work += paint_item_trace(search->scene, b, patch, 1, by_b);
			for (int64_t i = 0; i < rect_area(patch); i++)
				if (by_a[i] && by_b[i])
					return true;
		}
	}
	return false;
}

static bool overlaps_subject(struct search *search, const struct paint_item *other, bool by_pixel)
{
	size_t count = index_search(&search->index, other->clip, search->hits);
	search->work += (int64_t)count * PAIR_COST;
	for (size_t i = 0; i < count; i++) {
		const struct part *part = CONTAINER_OF(search->hits[i].node, struct part, node);
		if (!by_pixel || share_a_pixel(search, &part->item, other))
			return true;
	}
	return false;
}

static bool find(struct search *search, bool by_pixel, struct buffer *found, struct fault *fault)
{
	const struct scene *scene = search->scene;
	struct context root = {.clip = context_of(search->subject).clip, .opacity = NUMBER_ONE};
	if (!list_children(search, &scene->top_level, &root, false, scene->hits) ||
		!index_parts(search))
		return FAIL_NO_MEMORY(fault);

	const struct paint_item *others = search->others.data;
	for (size_t i = 0; i < search->others.size / sizeof(*others); i++) {
		if (overlaps_subject(search, &others[i], by_pixel)) {
			const struct object **slot = buffer_add(found, sizeof(struct object *));
			if (!slot)
				return FAIL_NO_MEMORY(fault);
			*slot = others[i].object;
		}
		if (search->work > MAX_WORK)
			return FAIL(fault, BLITD_ERROR_LIMIT, "id",
				"there is too much to compare; ask about a smaller object%s",
				by_pixel ? ", or by box" : "");
	}
	return true;
}

bool scene_find_overlaps(const struct scene *scene, const struct object *object, bool by_pixel,
	struct buffer *found, int64_t *work, struct fault *fault)
{
	struct search search = {.scene = scene, .subject = object};
	index_init(&search.index);
	bool done = find(&search, by_pixel, found, fault);
	*work += search.work;
	index_finish(&search.index);
	buffer_finish(&search.parts);
	buffer_finish(&search.others);
	free(search.hits);
	return done;
}
