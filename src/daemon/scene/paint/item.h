/* The list of what shows in a rectangle, from front to back, and how it is drawn. */
#pragma once

#include "daemon/scene/tree/object.h"

enum paint_item_type {
	PAINT_OBJECT,
	PAINT_IMAGE, /* all that the object does is lay this over */
	PAINT_TRANSFORMED, /* the buffer of an offscreen object, scaled or rotated */
	PAINT_SUBTREE, /* the items before it, which fade as one picture */
};

struct paint_item {
	union {
		const struct object *object;
		const struct image *image;
		size_t count; /* of a subtree's items, with those of the subtrees within it */
	};
	struct rect clip; /* in the scene's coordinates */
	int32_t x, y; /* of the object's or the image's origin, likewise */
	uint8_t opacity;
	uint8_t type; /* enum paint_item_type */
	uint8_t mixed; /* for a trace: the opacity with which all subtrees around it are mixed in */
};

/* Its clip, in the object's or the image's coordinates. */
static inline struct rect paint_item_own_clip(const struct paint_item *item)
{
	return rect_move(item->clip, -item->x, -item->y);
}

/* Lays over the buffer of an object that has a transform. Without a buffer, it does nothing. */
void object_paint_transformed(const struct object *object, const struct painting *painting);

/* Draws them from the last to the first, within the canvas's clip. */
void paint_items_draw(const struct paint_item *items, size_t count, const struct canvas *canvas,
	struct index_hit *hits);
