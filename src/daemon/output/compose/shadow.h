/* The whole picture in ordinary memory, for all that must read pixels back. */
#pragma once

#include "daemon/output/compose/mapping.h"
#include "daemon/output/compose/tiles.h"
#include "render/shape/raster.h"

struct shadow {
	struct image image; /* XRGB8888, of the logical size; top bytes are undefined */
	struct tiles dirty;
	struct rect *rects; /* room for one a tile */
};

/* Starts clean. Returns NULL when out of memory. */
struct shadow *shadow_create(int32_t width, int32_t height);
void shadow_destroy(struct shadow *shadow);

/*
 * Writes every pixel in the clip of an XRGB8888 canvas with upright coordinates: the picture,
 * scaled and perhaps smoothed, or black outside its frame. The clip is at most a block wide.
 */
void shadow_show(const struct shadow *shadow, const struct mapping *mapping, bool smooth,
	const struct canvas *canvas);

/* All of the panel that shadow_show() makes from a part of the picture. */
struct rect shadow_reach(const struct mapping *mapping, bool smooth, struct rect logical);
