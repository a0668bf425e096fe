/* How painted pixels reach a buffer that must not be read. */
#pragma once

#include "raster/raster.h"

/* The picture that an output shows. */
struct painter {
	/* Writes every pixel in the clip of an XRGB8888 canvas. Their top bytes do not matter. */
	void (*paint)(void *data, const struct canvas *canvas);
	void *data;
	int32_t x, y; /* the point of the picture that lies at the buffer's top left */
	struct present_options options;
};

/* Paints `area` of a buffer, a cache-sized piece at a time. Keeps no state and never allocates. */
void present_direct(const struct painter *painter, const struct image *buffer, struct rect area);
