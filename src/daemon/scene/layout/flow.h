/*
 * Rows, columns and grids: the part of CSS flexbox in which lines do not wrap, and only what grows
 * can shrink. Widths are found first, then the height for each width, and then the slots.
 */
#pragma once

#include "daemon/scene/layout/flow_items.h"

/* Finds the size of one that fits its content, so that it can be located. */
enum work flow_fit(
	struct object *object, const struct parent_box *outer, int64_t *budget, struct fault *fault);

/* Gives slots to the children of one that has been located, and marks those that this moves. */
enum work flow_place(
	struct object *object, const struct parent_box *inner, int64_t *budget, struct fault *fault);
