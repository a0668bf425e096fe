/* Whether a user can be seen somewhere, which is what entitles it to input that others want. */
#pragma once

#include "daemon/scene/tree/tree.h"

/*
 * The topmost top-level object that, itself or by a descendant, visibly paints for this user in a
 * part of `area` that an output shows. What others paint over it makes no difference. NULL if
 * there is none, or none among as much as is worth searching.
 */
const struct object *scene_find_presence(
	const struct scene *scene, const struct account *account, struct rect area);
