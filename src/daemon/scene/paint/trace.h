/* Which pixels an object really changes, found by painting it on its own. */
#pragma once

#include "daemon/scene/paint/context.h"
#include "daemon/scene/paint/item.h"
#include "daemon/scene/tree/tree.h"

#define TRACE_SIDE 64

/* Makes the item of an object in its own context. Returns false if that paints nothing. */
bool paint_item_init(
	struct paint_item *item, const struct object *object, const struct context *own);

/*
 * Marks, row by row, the pixels of a patch in which an item changes some channel by `least` or
 * more: on black or, as it may darken, on white. The patch lies in the item's clip, and has no
 * side over TRACE_SIDE. Uses the scene's `hits`. Returns the work, in pixels.
 */
int64_t paint_item_trace(const struct scene *scene, const struct paint_item *item,
	struct rect patch, uint8_t least, bool *changed);
