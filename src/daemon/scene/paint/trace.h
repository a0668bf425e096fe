/* Which pixels an object really changes, found by painting it on its own. */
#pragma once

#include "daemon/scene/paint/context.h"
#include "daemon/scene/private.h"

#define TRACE_SIDE 64

/* Makes the stroke of an object in its own context. Returns false if that paints nothing. */
bool stroke_init(struct stroke *stroke, const struct object *object, const struct context *own);

/*
 * Marks, row by row, the pixels of a patch in which a stroke changes some channel by `least` or
 * more: on black or, as it may darken, on white. The patch lies in the stroke's clip, and has no
 * side over TRACE_SIDE. Uses the scene's `hits`. Returns the work, in pixels.
 */
int64_t stroke_trace(const struct scene *scene, const struct stroke *stroke, struct rect patch,
	uint8_t least, bool *changed);
