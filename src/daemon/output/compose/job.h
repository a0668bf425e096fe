/* Cuts damage into blocks that stay in the cache, and shares them among threads if that pays. */
#pragma once

#include "render/pixel/prefetch.h"
#include "util/pool.h"
#include "util/rect.h"

/* Memory is fastest in long rows, and a block this wide is still a tile high. */
#define BLOCK_WIDTH 2048
/* The most in a block, with its rows padded to block_pitch(). Two turned ones fit too. */
#define BLOCK_PIXELS 65536

/* For XRGB8888 rows that each start a cache line. */
static inline size_t block_pitch(int32_t width)
{
	return ALIGN_UP(width * sizeof(uint32_t), CACHE_LINE);
}

struct job {
	const struct rect *areas; /* none is empty, and no two overlap */
	size_t count;
	bool rotated; /* wants blocks that are nearly square, so that their rows are long both ways */
	void (*run)(void *data, struct rect block); /* on any thread, and in any order */
	void *data;
};

/* Returns when every block is done. Never allocates. `pool` may be NULL. */
void job_run(const struct job *job, struct pool *pool);
