/* Keeps the buffers of offscreen objects up to date. */
#pragma once

#include "daemon/scene/tree/tree.h"

/*
 * Comes before scene_paint(), whenever the scene may have changed. An object whose buffer its user
 * cannot afford is painted without its corners and shadow, or not at all if it is transformed.
 */
void scene_prepare_paint(struct scene *scene);
