/*
 * Opacity for many things at once. They are drawn onto a copy of what is under them, which is then
 * mixed back in. So they do not show through each other, and each blend still meets its backdrop.
 */
#pragma once

#include "render/shape/raster.h"

/*
 * Copies the clip of an XRGB8888 canvas into `room`, which holds that many pixels, and describes it
 * in `copy`. Returns a canvas on the copy, with the same coordinates and clip.
 */
struct canvas mix_begin(const struct canvas *under, uint32_t *room, struct image *copy);
void mix_end(const struct canvas *under, const struct image *copy, uint8_t opacity);
