/* What a sprite shows: a surface, fitted to its box, then scaled and rotated about its anchor. */
#pragma once

#include "daemon/scene/kinds/sprite/nine_patch.h"
#include "daemon/scene/resource/reduction.h"
#include "daemon/scene/tree/object.h"
#include "render/image/blit.h"

/* Inside a surface. */
struct crop {
	uint16_t x0, y0, x1, y1;
};

/*
 * A blit and its placement, packed. All zeros is no picture. It holds no reference to its surface.
 */
struct picture {
	union {
		struct reduction *reduced; /* a reference to a ready one, in place of the crop; or NULL */
		struct borders cut; /* if it is sliced */
	};
	struct crop crop;
	uint8_t blend;
	bool placed : 1; /* it is stretched, scaled or rotated */
	bool adorned : 1; /* it is placed, mirrored, keyed or tinted; otherwise the rest is unused */
	bool sliced : 1; /* it is a nine-patch, and so placed */
	bool smooth : 1; /* it is slanted, and its edges are anti-aliased */
	unsigned mirror : 2, filter : 1, keying : 2, fit : 2;
	uint32_t key, tint;
	int32_t scale_x, scale_y, angle;
	struct offset pivot;
	struct size box;
	struct borders shown; /* if it is sliced */
};

static inline struct reduction *picture_reduction(const struct picture *picture)
{
	return picture->sliced ? NULL : picture->reduced;
}

/* Fills in what a sprite's properties leave unknown. */
void picture_measure(const struct object *sprite, struct scale scale, struct measure *measure);

int64_t picture_cost(const struct object *sprite, const struct costing *costing);

/* Whether it will need a reduction, and which. */
bool picture_find_reduction(
	const struct object *sprite, const struct geometry *geometry, struct reduction_key *key);

/*
 * Follows a sprite's properties. It takes the `prepared` reduction, or keeps its own, if it suits.
 */
void picture_update(struct picture *picture, const struct object *sprite, struct asset *prepared);
void picture_finish(struct picture *picture);

/* `surface` is the one that it was updated for. It may be NULL for a shape. */
struct shape picture_shape(const struct picture *picture, const struct surface *surface);
void picture_paint(const struct picture *picture, const struct surface *surface,
	const struct canvas *canvas, uint8_t opacity);

static inline bool picture_is_transformed(const struct picture *picture)
{
	return picture->scale_x != NUMBER_ONE || picture->scale_y != NUMBER_ONE || picture->angle;
}

/* Whether it is its crop and nothing more: laid over as it is. */
static inline bool picture_is_plain(const struct picture *picture)
{
	return !picture->adorned && picture->blend == BLITD_BLEND_OVER;
}

/* Where a part of the surface shows. */
struct rect picture_showing(
	const struct picture *picture, const struct surface *surface, struct rect part);
