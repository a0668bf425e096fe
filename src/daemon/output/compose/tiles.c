#include "daemon/output/compose/tiles.h"

#include <stdlib.h>

/*
 * How far the dirty pixels reach in each direction, from the tile's opposite edge. So a clean tile
 * is all zeros, and a union is four maxima.
 */
struct tile_box {
	uint8_t left, up, right, down;
};

#define WORD_BITS 64

static size_t word_count(const struct tiles *tiles)
{
	return (tiles->count + WORD_BITS - 1) / WORD_BITS;
}

bool tiles_init(struct tiles *tiles, int32_t width, int32_t height)
{
	size_t columns = ((size_t)width + TILE_WIDTH - 1) / TILE_WIDTH;
	size_t rows = ((size_t)height + TILE_HEIGHT - 1) / TILE_HEIGHT;
	*tiles = (struct tiles){
		.bounds = {0, 0, width, height},
		.columns = columns,
		.count = columns * rows,
	};
	tiles->dirty = calloc(word_count(tiles), sizeof(*tiles->dirty));
	tiles->boxes = calloc(tiles->count, sizeof(*tiles->boxes));
	tiles->last_from_column = calloc(columns, sizeof(*tiles->last_from_column));
	return tiles->dirty && tiles->boxes && tiles->last_from_column;
}

void tiles_finish(struct tiles *tiles)
{
	free(tiles->dirty);
	free(tiles->boxes);
	free(tiles->last_from_column);
}

static inline void grow(struct tile_box *box, struct tile_box by)
{
	*box = (struct tile_box){
		MAX(box->left, by.left),
		MAX(box->up, by.up),
		MAX(box->right, by.right),
		MAX(box->down, by.down),
	};
}

void tiles_mark(struct tiles *tiles, struct rect area)
{
	area = rect_intersect(area, tiles->bounds);
	if (tiles->all || rect_empty(area))
		return;
	tiles->any = true;
	tiles->all = rect_equal(area, tiles->bounds);

	struct tile_box *boxes = tiles->boxes;
	uint64_t *dirty = tiles->dirty;
	int32_t first_x = area.x0 & -TILE_WIDTH;
	for (int32_t y = area.y0 & -TILE_HEIGHT; y < area.y1; y += TILE_HEIGHT) {
		size_t index = (size_t)y / TILE_HEIGHT * tiles->columns + (size_t)first_x / TILE_WIDTH;
		struct tile_box box = {
			.up = (uint8_t)MIN(y + TILE_HEIGHT - area.y0, TILE_HEIGHT),
			.down = (uint8_t)MIN(area.y1 - y, TILE_HEIGHT),
		};
		for (int32_t x = first_x; x < area.x1; x += TILE_WIDTH, index++) {
			box.left = (uint8_t)MIN(x + TILE_WIDTH - area.x0, TILE_WIDTH);
			box.right = (uint8_t)MIN(area.x1 - x, TILE_WIDTH);
			grow(&boxes[index], box);
			dirty[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
		}
	}
}

struct walk {
	const struct tiles *tiles;
	size_t next_word;
	uint64_t bits;
	size_t index;
};

/* Steps `index` to the next dirty tile, in reading order. */
static inline bool walk_next(struct walk *walk)
{
	while (!walk->bits) {
		if (walk->next_word == word_count(walk->tiles))
			return false;
		walk->bits = walk->tiles->dirty[walk->next_word++];
	}
	walk->index = (walk->next_word - 1) * WORD_BITS + (size_t)__builtin_ctzll(walk->bits);
	walk->bits &= walk->bits - 1;
	return true;
}

void tiles_merge(struct tiles *tiles, const struct tiles *other)
{
	for (struct walk walk = {.tiles = other}; walk_next(&walk);)
		grow(&tiles->boxes[walk.index], other->boxes[walk.index]);
	for (size_t word = 0; word < word_count(tiles); word++)
		tiles->dirty[word] |= other->dirty[word];
	tiles->any |= other->any;
	tiles->all |= other->all;
}

size_t tiles_dirty_count(const struct tiles *tiles)
{
	size_t count = 0;
	for (size_t i = 0; i * 64 < tiles->count; i++)
		if (tiles->dirty[i])
			count += (size_t)__builtin_popcountll(tiles->dirty[i]);
	return count;
}

void tiles_clear(struct tiles *tiles)
{
	for (struct walk walk = {.tiles = tiles}; walk_next(&walk);)
		tiles->boxes[walk.index] = (struct tile_box){0};
	for (size_t word = 0; word < word_count(tiles); word++)
		tiles->dirty[word] = 0;
	tiles->any = tiles->all = false;
}

static struct rect box_area(const struct tiles *tiles, size_t index)
{
	struct tile_box box = tiles->boxes[index];
	int32_t x = (int32_t)((uint32_t)index % (uint32_t)tiles->columns) * TILE_WIDTH;
	int32_t y = (int32_t)((uint32_t)index / (uint32_t)tiles->columns) * TILE_HEIGHT;
	return (struct rect){
		x + TILE_WIDTH - box.left, y + TILE_HEIGHT - box.up, x + box.right, y + box.down};
}

/* Lengthens the rectangle right above a run if they line up, or else adds the run. */
static size_t add_run(struct tiles *tiles, struct rect run, struct rect *rects, size_t count)
{
	uint32_t *last = &tiles->last_from_column[run.x0 / TILE_WIDTH];
	if (*last < count) {
		struct rect *above = &rects[*last];
		if (above->y1 == run.y0 && above->x0 == run.x0 && above->x1 == run.x1) {
			above->y1 = run.y1;
			return count;
		}
	}
	*last = (uint32_t)count;
	rects[count] = run;
	return count + 1;
}

size_t tiles_gather(struct tiles *tiles, int32_t slack, struct rect *rects)
{
	struct walk walk = {.tiles = tiles};
	if (!walk_next(&walk))
		return 0;
	size_t count = 0;
	struct rect run = box_area(tiles, walk.index);
	while (walk_next(&walk)) {
		struct rect box = box_area(tiles, walk.index);
		struct rect joined = rect_union(run, box);
		if (box.y0 / TILE_HEIGHT == run.y0 / TILE_HEIGHT &&
			rect_area(joined) - rect_area(run) - rect_area(box) <= slack) {
			run = joined;
		} else {
			count = add_run(tiles, run, rects, count);
			run = box;
		}
	}
	return add_run(tiles, run, rects, count);
}
