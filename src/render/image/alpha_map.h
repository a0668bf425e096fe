/* Where an ARGB8888 image is opaque or empty, so that `over` can copy or skip those spans. */
#pragma once

#include "render/pixel/image.h"

/* A cache line across. Cells, unlike whole rows, can be kept up at the cost of what changes. */
#define ALPHA_CELL 16

enum alpha_kind {
	ALPHA_MIXED = 0,
	ALPHA_CLEAR = 1 << 0, /* every pixel is 0, colour and all */
	ALPHA_SOLID = 1 << 1,
};

struct alpha_map {
	size_t columns, count;
	size_t pure; /* cells that are not mixed */
	uint8_t kinds[];
};

/* The bytes that a map of this image takes. */
size_t alpha_map_size(const struct image *image);
/* With every cell mixed, until it is read. Returns NULL when out of memory. The caller frees it. */
struct alpha_map *alpha_map_create(const struct image *image);

/* These take an area that is inside the image, and not empty. */

/* Reads again the cells that it touches. */
void alpha_map_update(struct alpha_map *map, const struct image *image, struct rect area);
/* What all those cells have in common. */
enum alpha_kind alpha_map_kind(const struct alpha_map *map, struct rect area);

/* As blend_image() with `over`, from an image that has a map to another with a native format. */
void alpha_map_over(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t opacity);
