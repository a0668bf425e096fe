/* Which objects show in the same place. Being covered by others does not count against it. */
#pragma once

#include "daemon/scene/tree/object.h"
#include "util/buffer.h"

/*
 * Appends to `found`, as pointers from the bottom up, the objects of the same user that overlap
 * `object` or its descendants. Those, its ancestors and all that are hidden are left out.
 *
 * `work` gains about the pixels painted; too much of that is refused. No edit may be open.
 */
bool scene_find_overlaps(const struct scene *scene, const struct object *object, bool by_pixel,
	struct buffer *found, int64_t *work, struct fault *fault);
