/* The gradient of a box, read from its properties. It does not depend on the box's size. */
#pragma once

#include "daemon/scene/tree/object.h"
#include "render/shape/gradient.h"

/* Whether its properties ask for one. */
bool box_has_gradient(const struct object *box);

/* A kind's `prepare`. It leaves nothing prepared if `own`, which may be NULL, is still right. */
enum work box_gradient_prepare(
	const struct object *box, const struct asset *own, struct preparing *preparing);

bool box_gradient_is_opaque(const struct asset *asset);

/* Lays it out in a box, to be painted. */
void box_gradient_place(const struct asset *asset, const struct geometry *geometry, uint8_t opacity,
	struct gradient *placed);
