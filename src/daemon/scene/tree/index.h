/*
 * A spatial index in which adding, moving and removing take constant time and cannot fail.
 *
 * It is a family of grids, with cells from 32 pixels up along each axis. A node lives in one cell:
 * in the finest grid whose cells are as large as it, the cell that holds its top left corner. So it
 * can reach only into the cells to the right and below, and a search looks that one cell further up
 * and to the left:
 *
 *     +-----+-----+-----+
 *     |   +-|--+  |     |      The node is filed under the first cell,
 *     |   | | .|........|      and found by a search of the dotted area.
 *     +---+-+--+--+-----+
 *
 * Cells are not stored. They are hashed into buckets, so empty space costs nothing.
 */
#pragma once

#include <stddef.h>

#include "util/rect.h"

#define INDEX_GRIDS 64

/* All zeros is a node in no index. */
struct index_node {
	struct index_node *next, **link;
	struct rect bounds; /* empty exactly when it is not in the index */
	uint64_t order; /* the owner's; searches sort by it */
	uint8_t grid;
};

/* May not be moved. */
struct index {
	struct index_node **buckets;
	size_t bucket_count, count;
	uint64_t grids; /* a bit for each that has nodes */
	uint32_t grid_counts[INDEX_GRIDS];
	struct index_node *first_bucket;
};

struct index_hit {
	uint64_t order;
	const struct index_node *node;
};

void index_init(struct index *index);
void index_finish(struct index *index);

/* Adds or moves a node, or with empty bounds removes it. Bounds lie within RECT_EVERYWHERE. */
void index_place(struct index *index, struct index_node *node, struct rect bounds);

/*
 * Writes the nodes that overlap `area`, by rising order, and returns their number. `hits` must have
 * room for twice the nodes in the index.
 */
size_t index_search(const struct index *index, struct rect area, struct index_hit *hits);

/* Sorts by rising order, using as many entries again after them. */
void index_sort(struct index_hit *hits, size_t count);
