/* The rules of the tree: no cycle, a limit on depth, and nothing kept that could not last. */
#pragma once

#include "daemon/scene/tree/changes.h"

/* Levels under the root by the `parent` properties, counted no further than one past the limit. */
int object_pending_depth(const struct object *object);

/* Refuses a parent that would make a cycle, or that is already too deep. */
bool edit_check_parent(
	const struct object *object, const struct object *parent, struct fault *fault);

/* Checks what can be judged only once the edit is complete. */
bool edit_check_change(const struct change *change, struct fault *fault);
