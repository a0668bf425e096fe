/*
 * What an object may cost to paint in one frame, in pixels blended once. It is judged at the
 * extremes of its animations, as if all of it were on screen and nothing in front: so moving it, or
 * whatever it is in, never needs a new estimate.
 */
#pragma once

#include "daemon/scene/tree/object.h"

/* Billboards are estimated at this many times their size. Nearer, they draw on cost_to_spare(). */
#define BILLBOARD_SCALE 2

/* How large an object can be made by its ancestors. */
struct envelope cost_envelope_around(const struct scene *scene, const struct object *object);
/* The same for its children. `outer` is the envelope around it, here and below. */
struct envelope cost_envelope(const struct object *object, struct envelope outer);

/* `screen` is the number of pixels on all outputs, beyond which nothing is painted. */
int64_t cost_estimate(const struct object *object, struct envelope outer, int64_t screen);

/* budget.c */

/* What it and all that it holds would cost in this envelope, beyond what they are charged. */
int64_t cost_excess(const struct scene *scene, const struct object *object, struct envelope outer);

/* What the user has left under its limit. Negative once an output has grown too much for it. */
int64_t cost_to_spare(const struct scene *scene, const struct account *account);

/* Estimates everything anew, for other outputs. No edit may be open. */
void costs_follow_views(struct scene *scene);
