/*
 * A layer's picture is a grid of cells: the tiles of a map, or one cell that is a whole surface.
 * Its pixels are called texels here. Each pixel on screen shows the texel under its centre,
 * counted from the layer's origin, so no seam can open between cells or repeats.
 */
#pragma once

#include "daemon/scene/tree/object.h"
#include "render/pixel/format.h"

struct layer_axis {
	int32_t cell, length; /* in texels */
	int32_t scale; /* not 0 while anything is painted */
	bool wraps;
};

struct layer_picture {
	const struct image *sheet; /* NULL if there is nothing to show */
	const struct image *map; /* NULL for one cell */
	struct layer_axis across, down;
	uint32_t columns, count; /* of the cells in the sheet */
	uint8_t keying;
	uint32_t key;
};

static inline int32_t layer_wrap(const struct layer_axis *axis, int64_t texel)
{
	return (int32_t)(texel - floor_divide(texel, axis->length) * axis->length);
}

/* The part of the sheet that a cell of the picture shows. Empty if it has no tile. */
static inline struct rect layer_cell(
	const struct layer_picture *picture, int32_t column, int32_t row)
{
	uint32_t tile = picture->map ? (image_read(picture->map, column, row) & UINT16_MAX) - 1 : 0;
	if (tile >= picture->count)
		return (struct rect){0};
	int32_t x = (int32_t)(tile % picture->columns) * picture->across.cell;
	int32_t y = (int32_t)(tile / picture->columns) * picture->down.cell;
	return (struct rect){x, y, x + picture->across.cell, y + picture->down.cell};
}

/* Fills the whole clip, wrapping on both axes. */
void layer_picture_paint(const struct layer_picture *picture, const struct painting *painting);
