/* Cuts damage into pieces that stay in the cache, and shares them among threads if that pays. */
#pragma once

#include "render/pixel/prefetch.h"
#include "util/pool.h"
#include "util/rect.h"

/* Memory is fastest in long rows, and a piece this wide is still a tile high. */
#define PIECE_WIDTH 2048
/* The most in a piece, with its rows padded to piece_pitch(). Two turned ones fit too. */
#define PIECE_PIXELS 65536

/* For XRGB8888 rows that each start a cache line. */
static inline size_t piece_pitch(int32_t width)
{
	return ALIGN_UP(width * sizeof(uint32_t), CACHE_LINE);
}

struct chore {
	const struct rect *areas; /* none is empty, and no two overlap */
	size_t count;
	bool turned; /* wants pieces that are nearly square, so that their rows are long both ways */
	void (*run)(void *data, struct rect piece); /* on any thread, and in any order */
	void *data;
};

/* Returns when every piece is done. Never allocates. `pool` may be NULL. */
void chore_share(const struct chore *chore, struct pool *pool);
