/*
 * Painting a rectangle takes two passes. The first walks the tree from front to back and lists what
 * shows, stopping once opaque objects have covered everything. The second paints that list
 * backwards.
 */
#include "scene/private.h"
#include "util/fixed.h"

struct walk {
	struct rect uncovered; /* by opaque objects in front; in the scene's coordinates */
	struct stroke *stroke; /* the next free one */
};

/* What an object passes on to its children. */
struct context {
	struct rect clip;
	int32_t x, y;
	int32_t opacity;
};

/* `area` without `cover`, if that is a rectangle; otherwise all of it. */
static struct rect trim(struct rect area, struct rect cover)
{
	if (cover.y0 == area.y0 && cover.y1 == area.y1) {
		if (cover.x0 == area.x0)
			area.x0 = cover.x1;
		else if (cover.x1 == area.x1)
			area.x1 = cover.x0;
	} else if (cover.x0 == area.x0 && cover.x1 == area.x1) {
		if (cover.y0 == area.y0)
			area.y0 = cover.y1;
		else if (cover.y1 == area.y1)
			area.y1 = cover.y0;
	}
	return area;
}

static void list_object(struct walk *walk, const struct object *object, const struct context *own)
{
	struct rect clip = rect_intersect(
		rect_move(object->painted, own->x, own->y), rect_intersect(own->clip, walk->uncovered));
	uint8_t opacity = number_to_alpha(own->opacity);
	if (rect_empty(clip) || !opacity)
		return;
	*walk->stroke++ = (struct stroke){object, clip, own->x, own->y, opacity};
	if (object->opaque && opacity == 255)
		walk->uncovered = trim(walk->uncovered, clip);
}

static void list_children(struct walk *walk, const struct container *container,
	const struct context *parent, struct index_hit *hits)
{
	struct rect area = rect_intersect(parent->clip, walk->uncovered);
	if (rect_empty(area))
		return;
	size_t count = index_search(&container->index, rect_move(area, -parent->x, -parent->y), hits);
	for (size_t i = count; i-- > 0 && !rect_empty(walk->uncovered);) {
		const struct object *object = object_of_node(hits[i].node);
		struct context own = {
			.clip = rect_intersect(area, rect_move(object->node.bounds, parent->x, parent->y)),
			.x = parent->x + object->x,
			.y = parent->y + object->y,
			.opacity = (int32_t)number_scale(parent->opacity, object->opacity),
		};
		if (object->container)
			list_children(walk, object->container, &own, hits + i);
		list_object(walk, object, &own);
	}
}

void scene_paint(const struct scene *scene, const struct canvas *canvas)
{
	struct walk walk = {canvas->clip, scene->strokes};
	if (scene->object_count) {
		struct context root = {.clip = canvas->clip, .opacity = NUMBER_ONE};
		list_children(&walk, &scene->top_level, &root, scene->hits);
	}
	if (!rect_empty(walk.uncovered))
		raster_fill(canvas, walk.uncovered,
			&(struct paint){.color = 0xff000000, .blend = BLITD_BLEND_COPY});
	while (walk.stroke != scene->strokes) {
		const struct stroke *stroke = --walk.stroke;
		struct painting painting = {*canvas, stroke->opacity, scene->hits};
		painting.canvas.dx += stroke->x;
		painting.canvas.dy += stroke->y;
		painting.canvas.clip = rect_move(stroke->clip, -stroke->x, -stroke->y);
		stroke->object->impl->paint(stroke->object, &painting);
	}
}
