/*
 * Moving a scroll plane by hand. Input can come while a commit has the plane's properties, so these
 * only note what is wanted, and the plane's ticker writes the camera when the scene next advances.
 * Distances are those that the camera is to go, in the units of the plane's children.
 */
#pragma once

#include "daemon/scene/tree/object.h"

/* Whether it is a visible scroll plane with `drag`. All below but drag_is_held() need one. */
bool object_is_draggable(const struct object *object);

enum drag_fit {
	DRAG_FIT_NONE, /* it does not move along that axis */
	DRAG_FIT_AT_END,
	DRAG_FIT_MOVES,
};

/* What it would make of a pull, by the axis along which that mostly goes. */
enum drag_fit drag_fit(const struct object *plane, struct offset distance);

/* Whether it is gliding, with enough still to go that the eye sees it move. */
bool drag_is_moving(const struct object *plane);
/* For any object, even one that has ended. */
bool drag_is_held(const struct object *object);

/* Stops it under a finger. */
void drag_hold(struct object *plane);
/* `distance` counts from the hold. */
void drag_pull(struct object *plane, struct offset distance);
/*
 * Lets go at `now` of one that is held, visible or not. The finger went `distance` in its last
 * `time`, which is 0 for no fling.
 */
void drag_release(struct object *plane, struct offset distance, int64_t time, int64_t now);

/* `notches` are in 16.16. It may not be held. */
void drag_turn_wheel(struct object *plane, struct offset notches, int64_t now);
