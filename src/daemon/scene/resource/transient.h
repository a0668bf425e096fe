/*
 * A `transient` surface goes with its last user. The sprite that has its name counts as one, also
 * while that shows something else, so that a script can switch back.
 */
#pragma once

#include "daemon/scene/resource/surface.h"

/* Both say that a surface may have lost its last user. An edit may be open, and yet be undone. */
void transient_review(struct surface *surface);
void transient_review_namesake(const struct resource *object);

/* No edit may be open. */
void transients_remove_unused(struct scene *scene);
