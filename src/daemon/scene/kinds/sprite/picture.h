/* What a sprite shows: a surface, fitted to its box, then scaled and rotated about its anchor. */
#pragma once

#include "daemon/scene/tree/object.h"
#include "render/image/blit.h"

/* Inside a surface. */
struct crop {
	uint16_t x0, y0, x1, y1;
};

/* A blit and its placement, packed. All zeros is no picture. It holds no reference to its surface.
 */
struct picture {
	struct pixels *reduced; /* a smaller copy of the crop, keyed already, that stands in for it */
	struct crop crop;
	uint8_t blend;
	bool placed : 1; /* it is stretched, scaled or rotated */
	bool adorned : 1; /* it is placed, mirrored, keyed or tinted; otherwise the rest is unused */
	unsigned mirror : 2, filter : 1, keying : 2, fit : 2;
	uint32_t key, tint;
	int32_t scale_x, scale_y, angle;
	struct offset pivot;
	struct size box;
};

/* Fills in what a sprite's properties leave unknown. */
void picture_measure(const struct object *sprite, struct scale scale, struct measure *measure);

/* Follows a sprite's properties. For another surface than last time, finish it first. */
void picture_update(
	struct picture *picture, const struct object *sprite, const struct geometry *geometry);
void picture_finish(struct picture *picture);

/* `surface` is the one that it was updated for. It may be NULL for a shape. */
struct shape picture_shape(const struct picture *picture, const struct surface *surface);
void picture_paint(const struct picture *picture, const struct surface *surface,
	const struct canvas *canvas, uint8_t opacity);

/* Whether it is its crop and nothing more: laid over as it is. */
static inline bool picture_is_plain(const struct picture *picture)
{
	return !picture->adorned && picture->blend == BLITD_BLEND_OVER;
}

/* Catches up with a change to part of the surface, and returns where that shows. */
struct rect picture_changed(
	const struct picture *picture, const struct surface *surface, struct rect part);
