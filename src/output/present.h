/* How painted pixels reach a buffer that must not be read. */
#pragma once

#include "output/mapping.h"
#include "raster/raster.h"

/* Memory is fastest in long rows, and a piece this wide is still a tile high. */
#define PIECE_WIDTH 2048
#define CACHE_LINE 64

/* The upright picture that a buffer shows. */
struct painter {
	/* Writes every pixel in the clip of an XRGB8888 canvas. Their top bytes do not matter. */
	void (*paint)(void *data, const struct canvas *canvas);
	void *data;
	const struct mapping *mapping; /* says how it is turned; NULL if it is not */
	uint32_t tint; /* premultiplied, and laid over it */
	struct present_options options;
};

/* For XRGB8888 rows that each start a cache line. */
static inline size_t present_pitch(int32_t width)
{
	return ALIGN_UP(width * sizeof(uint32_t), CACHE_LINE);
}

/* The same pixels, with coordinates that are x, y where they were 0, 0. */
static inline struct canvas canvas_from(const struct canvas *canvas, int32_t x, int32_t y)
{
	return (struct canvas){
		canvas->image, canvas->dx - x, canvas->dy - y, rect_move(canvas->clip, x, y)};
}

/* Paints `area` of a buffer, a cache-sized piece at a time. Keeps no state and never allocates. */
void present_area(const struct painter *painter, const struct image *buffer, struct rect area);

/* Cuts `area` into pieces that stay in the cache. Start with an empty `piece`. */
bool present_next_piece(struct rect area, struct rect *piece);
