#include "daemon/scene/tree/index.h"

#include <stdlib.h>
#include <string.h>

#define CHAINS_AT_ONCE 32
#define FEW_HITS 32

/* The cell sizes along an axis, as shifts. Grid g has size g % 8 across and g / 8 down. */
static const uint8_t shifts[8] = {5, 6, 7, 8, 10, 12, 14, 30};

struct cell {
	int32_t x, y;
	unsigned grid;
};

static unsigned level_for(int32_t size)
{
	unsigned level = 0;
	while (size > 1 << shifts[level])
		level++;
	return level;
}

static struct cell cell_of(struct rect bounds)
{
	unsigned across = level_for(rect_width(bounds)), down = level_for(rect_height(bounds));
	return (struct cell){bounds.x0 >> shifts[across], bounds.y0 >> shifts[down], down * 8 + across};
}

static bool cell_equal(struct cell a, struct cell b)
{
	return a.x == b.x && a.y == b.y && a.grid == b.grid;
}

/* Neighbours in a row get neighbouring buckets, which a search reads together. */
static struct index_node **bucket_of(const struct index *index, struct cell cell)
{
	uint32_t row = ((uint32_t)cell.y * INDEX_GRIDS + cell.grid) * 0x9e3779b1;
	return &index->buckets[((row >> 12) + (uint32_t)cell.x) & (index->bucket_count - 1)];
}

static void chain(struct index *index, struct index_node *node, struct cell cell)
{
	node->grid = (uint8_t)cell.grid;
	node->link = bucket_of(index, cell);
	node->next = *node->link;
	if (node->next)
		node->next->link = &node->next;
	*node->link = node;
}

void index_init(struct index *index)
{
	*index = (struct index){.buckets = &index->first_bucket, .bucket_count = 1};
}

void index_finish(struct index *index)
{
	if (index->buckets != &index->first_bucket)
		free(index->buckets);
}

/* Without memory the index only gets slower. */
static void grow(struct index *index)
{
	struct index_node **old = index->buckets;
	size_t old_count = index->bucket_count;
	struct index_node **buckets = calloc(old_count * 2, sizeof(struct index_node *));
	if (!buckets)
		return;
	index->buckets = buckets;
	index->bucket_count = old_count * 2;
	for (size_t i = 0; i < old_count; i++) {
		for (struct index_node *node = old[i], *next; node; node = next) {
			next = node->next;
			chain(index, node, cell_of(node->bounds));
		}
	}
	if (old != &index->first_bucket)
		free(old);
}

void index_place(struct index *index, struct index_node *node, struct rect bounds)
{
	bool wanted = !rect_empty(bounds);
	struct cell cell = wanted ? cell_of(bounds) : (struct cell){0};
	if (node->link) {
		struct cell old = cell_of(node->bounds);
		if (wanted && cell_equal(old, cell)) {
			node->bounds = bounds;
			return;
		}
		*node->link = node->next;
		if (node->next)
			node->next->link = node->link;
		node->link = NULL;
		index->count--;
		if (--index->grid_counts[old.grid] == 0)
			index->grids &= ~(UINT64_C(1) << old.grid);
	}
	node->bounds = wanted ? bounds : (struct rect){0};
	if (!wanted)
		return;
	if (++index->count > index->bucket_count)
		grow(index);
	index->grid_counts[cell.grid]++;
	index->grids |= UINT64_C(1) << cell.grid;
	chain(index, node, cell);
}

/* The cells of a grid whose nodes may reach `area`. */
static struct rect cells_near(unsigned grid, struct rect area)
{
	int across = shifts[grid % 8], down = shifts[grid / 8];
	return (struct rect){((area.x0 + 1) >> across) - 1, ((area.y0 + 1) >> down) - 1,
		((area.x1 - 1) >> across) + 1, ((area.y1 - 1) >> down) + 1};
}

/* It may lie across two cache lines. NULL is harmless. */
static void prefetch_node(const struct index_node *node)
{
	__builtin_prefetch(node);
	__builtin_prefetch((const void *)((uintptr_t)node + offsetof(struct index_node, grid)));
}

/* How far the chain of one cell's bucket has been read. */
struct cursor {
	const struct index_node *node;
	int32_t x, y;
};

/*
 * Reads chains side by side, so that their cache misses overlap. Other cells share the buckets, and
 * must not be found twice. No branch could be predicted here.
 */
static struct index_hit *search_chains(
	struct cursor *cursors, size_t count, unsigned grid, struct rect area, struct index_hit *hit)
{
	int across = shifts[grid % 8], down = shifts[grid / 8];
	while (count) {
		const struct cursor *end = cursors + count;
		count = 0;
		for (const struct cursor *at = cursors; at < end; at++) {
			const struct index_node *node = at->node;
			*hit = (struct index_hit){node->order, node};
			hit += rect_overlaps(node->bounds, area) & (node->grid == grid) &
				(node->bounds.x0 >> across == at->x) & (node->bounds.y0 >> down == at->y);
			cursors[count] = (struct cursor){node->next, at->x, at->y};
			count += node->next != NULL;
			prefetch_node(node->next);
		}
	}
	return hit;
}

static struct index_hit *search_grid(
	const struct index *index, unsigned grid, struct rect area, struct index_hit *hit)
{
	struct cursor cursors[CHAINS_AT_ONCE];
	size_t count = 0;
	struct rect cells = cells_near(grid, area);
	for (int32_t y = cells.y0; y < cells.y1; y++) {
		for (int32_t x = cells.x0; x < cells.x1; x++) {
			const struct index_node *node = *bucket_of(index, (struct cell){x, y, grid});
			cursors[count] = (struct cursor){node, x, y};
			count += node != NULL;
			prefetch_node(node);
			if (count == CHAINS_AT_ONCE) {
				hit = search_chains(cursors, count, grid, area, hit);
				count = 0;
			}
		}
	}
	return search_chains(cursors, count, grid, area, hit);
}

size_t index_search(const struct index *index, struct rect area, struct index_hit *hits)
{
	int64_t cell_count = 0;
	for (uint64_t grids = index->grids; grids; grids &= grids - 1)
		cell_count += rect_area(cells_near((unsigned)__builtin_ctzll(grids), area));

	struct index_hit *hit = hits;
	if (cell_count > (int64_t)index->bucket_count) {
		for (size_t i = 0; i < index->bucket_count; i++)
			for (const struct index_node *node = index->buckets[i]; node; node = node->next)
				if (rect_overlaps(node->bounds, area))
					*hit++ = (struct index_hit){node->order, node};
	} else {
		for (uint64_t grids = index->grids; grids; grids &= grids - 1)
			hit = search_grid(index, (unsigned)__builtin_ctzll(grids), area, hit);
	}
	size_t count = (size_t)(hit - hits);
	index_sort(hits, count);
	return count;
}

static void insertion_sort(struct index_hit *hits, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct index_hit hit = hits[i];
		size_t at = i;
		for (; at > 0 && hits[at - 1].order > hit.order; at--)
			hits[at] = hits[at - 1];
		hits[at] = hit;
	}
}

/* Deals the hits out by one byte of their order, and otherwise keeps them as they are. */
static void sort_by_byte(
	struct index_hit *to, const struct index_hit *from, size_t count, unsigned shift)
{
	uint32_t places[256] = {0};
	for (size_t i = 0; i < count; i++)
		places[(uint8_t)(from[i].order >> shift)]++;
	for (uint32_t byte = 0, total = 0; byte < 256; byte++) {
		total += places[byte];
		places[byte] = total - places[byte];
	}
	for (size_t i = 0; i < count; i++)
		to[places[(uint8_t)(from[i].order >> shift)]++] = from[i];
}

/* A sort of our own, since qsort() allocates and painting may not. Orders differ in few bytes. */
void index_sort(struct index_hit *hits, size_t count)
{
	if (count <= FEW_HITS) {
		insertion_sort(hits, count);
		return;
	}
	uint64_t differing = 0;
	for (size_t i = 1; i < count; i++)
		differing |= hits[i].order ^ hits[0].order;

	struct index_hit *from = hits, *to = hits + count;
	for (unsigned shift = 0; shift < 64; shift += 8) {
		if (!(uint8_t)(differing >> shift))
			continue;
		sort_by_byte(to, from, count, shift);
		struct index_hit *sorted = to;
		to = from;
		from = sorted;
	}
	if (from != hits)
		memcpy(hits, from, count * sizeof(*hits));
}
