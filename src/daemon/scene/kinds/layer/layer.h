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
	uint8_t flag_shift; /* where the flags lie in a map's pixel; 0 if it has none */
	uint8_t keying;
	uint32_t key;
};

static inline int32_t layer_wrap(const struct layer_axis *axis, int64_t texel)
{
	return (int32_t)(texel - floor_divide(texel, axis->length) * axis->length);
}

/* The top bits of a map's pixel, as Tiled has them. A tile is transposed before it is mirrored. */
enum tile_flag {
	TILE_TRANSPOSED = 1 << 0,
	TILE_MIRRORED_Y = 1 << 1,
	TILE_MIRRORED_X = 1 << 2,
};
#define TILE_FLAG_BITS 3

struct layer_cell {
	struct rect crop; /* of the sheet; empty if the cell has no tile */
	uint32_t flags; /* enum tile_flag */
};

/* What a cell of the picture shows. */
static inline struct layer_cell layer_cell(
	const struct layer_picture *picture, int32_t column, int32_t row)
{
	uint32_t pixel = picture->map ? image_read(picture->map, column, row) : 1, flags = 0;
	int32_t width = picture->across.cell, height = picture->down.cell;
	if (picture->flag_shift) {
		flags = pixel >> picture->flag_shift;
		pixel -= flags << picture->flag_shift;
		/* Only a square would still fit its cell. */
		if (width != height)
			flags &= TILE_MIRRORED_X | TILE_MIRRORED_Y;
	}
	uint32_t tile = (pixel & UINT16_MAX) - 1;
	if (tile >= picture->count)
		return (struct layer_cell){0};
	int32_t x = (int32_t)(tile % picture->columns) * width;
	int32_t y = (int32_t)(tile / picture->columns) * height;
	return (struct layer_cell){{x, y, x + width, y + height}, flags};
}

/* Fills the whole clip, wrapping on both axes. */
void layer_picture_paint(const struct layer_picture *picture, const struct painting *painting);
