/* Reports of where the picture may have changed. What is hidden reports nothing. */
#pragma once

#include "daemon/scene/tree/object.h"

/* All that it and its children paint, or a part in its own coordinates. */
void object_damage(const struct object *object);
void object_damage_part(const struct object *object, struct rect part);
/*
 * Siblings that move in one edit. Once they have as many pixels as the area around them all, that
 * area costs little more to paint than they do, and is reported in place of each. It starts zeroed.
 */
struct crowd_damage {
	struct account *account;
	const struct object *parent;
	struct rect bounds;
	int64_t count, covered;
	bool whole;
};

/* For one that has no children and takes no touches, and whose node had the bounds `before`. */
void crowd_damage_add(struct crowd_damage *crowd, const struct object *object, struct rect before);
void crowd_damage_finish(const struct crowd_damage *crowd);

/* Wherever these parts of it show. */
void surface_damage(const struct surface *surface, struct region changed);
