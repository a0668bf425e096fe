/* The walk down the tree that painting and the search for overlaps share. */
#pragma once

#include "daemon/scene/tree/offscreen.h"
#include "util/fixed.h"

/* What an object passes on to its children, in the scene's coordinates. */
struct context {
	struct rect clip;
	int32_t x, y;
	int32_t opacity; /* the product for all that fade as one, from the root down to itself */
};

static inline struct context context_within(
	const struct context *parent, const struct object *object)
{
	return (struct context){
		.clip = rect_intersect(parent->clip, rect_move(object->node.bounds, parent->x, parent->y)),
		.x = parent->x + object->geometry.x,
		.y = parent->y + object->geometry.y,
		.opacity = object_fades_as_one(object)
			? (int32_t)number_scale(parent->opacity, object->opacity)
			: parent->opacity,
	};
}

/* The bounds of an object with effects are no clip for its content. */
static inline struct context context_of_content(struct context own, const struct object *object)
{
	if (object->offscreen)
		own.clip = rect_intersect(own.clip, rect_move(object->geometry.clip, own.x, own.y));
	return own;
}

/* What its kind paints with. */
static inline uint8_t object_paint_opacity(const struct object *object)
{
	return object_fades_as_one(object) ? 255 : number_to_alpha(object->opacity);
}
