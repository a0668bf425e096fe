/* What is dirty in a picture: a grid of tiles, each with one box around its dirty pixels. */
#pragma once

#include "util/rect.h"

#define TILE_WIDTH 64
#define TILE_HEIGHT 32

struct tile_box;

struct tiles {
	struct rect bounds; /* starts at 0, 0 */
	size_t columns, count;
	bool any, all; /* `all` once a single mark has covered the bounds */
	uint64_t *dirty; /* a bit for each tile, so that clean boxes are never visited */
	struct tile_box *boxes;
	uint32_t *last_from_column; /* tiles_gather()'s working memory */
};

/* Starts clean. On failure, as when all zeros, it may still be finished. */
bool tiles_init(struct tiles *tiles, int32_t width, int32_t height);
void tiles_finish(struct tiles *tiles);

/* `area` may be empty, or reach outside. */
void tiles_mark(struct tiles *tiles, struct rect area);

/* Marks all that is dirty in another grid of the same size. */
void tiles_merge(struct tiles *tiles, const struct tiles *other);

void tiles_clear(struct tiles *tiles);

size_t tiles_dirty_count(const struct tiles *tiles);

/*
 * Covers every box with rectangles that do not overlap, and returns how many: at most
 * `tiles->count`. Neighbours in a row are joined where that takes in no more than `slack` clean
 * pixels, and rows are joined where they line up.
 */
size_t tiles_gather(struct tiles *tiles, int32_t slack, struct rect *rects);
