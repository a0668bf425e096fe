/* Keeps the buffers of offscreen objects up to date. */
#pragma once

#include "daemon/scene/tree/tree.h"

/*
 * Comes before scene_paint(), whenever the scene may have changed. An object whose buffer its user
 * cannot afford is painted without its effects.
 */
void scene_prepare_paint(struct scene *scene);
