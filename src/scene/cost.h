/*
 * What an object may cost to paint in one frame, in pixels blended once. It is judged at the
 * extremes of its animations, as if all of it were on screen and nothing in front: so moving it, or
 * whatever it is in, never needs a new estimate.
 */
#pragma once

#include "scene/object.h"

/* How large an object's children can be made by it and its ancestors. */
struct envelope cost_envelope(const struct scene *scene, const struct object *object);

/* `screen` is the number of pixels on all outputs, beyond which nothing is painted. */
int64_t cost_estimate(const struct scene *scene, const struct object *object, int64_t screen);
