/* Rectangles of any format, to and from premultiplied ARGB. They are never empty. */
#pragma once

#include "render/pixel/image.h"

/* Pixels in a piece of a longer job. Three pieces fit the first-level cache with room to spare. */
#define PIECE 1024

/* Rows of 32-bit colours. The pitch is in bytes. */
struct rows {
	uint8_t *data;
	ptrdiff_t pitch;
};

static inline struct rows image_rows(const struct image *image, int32_t x, int32_t y)
{
	return (struct rows){image_at(image, x, y), (ptrdiff_t)image->pitch};
}

static inline uint32_t *rows_at(struct rows rows, ptrdiff_t y)
{
	return (uint32_t *)(rows.data + y * rows.pitch);
}

void convert_load(struct rows to, const struct image *from, struct rect area);

/*
 * Padding bits become ones, except in XRGB8888. Pixels of whole bytes are written without a read.
 */
void convert_store(const struct image *to, struct rect area, struct rows from);

/* A slower convert_store() that leaves a pixel alone where `drawn`, if given, holds 0. */
void convert_store_drawn(
	const struct image *to, struct rect area, struct rows from, const struct rows *drawn);

/*
 * Fills `area` with the pixels at x, y in an image of the same format, which may be the same one.
 */
void move_pixels(
	const struct image *to, struct rect area, const struct image *from, int32_t x, int32_t y);

/* Fills `area` with a pixel of a size that has no fill kernel: 24 bits, or 8 and fewer. */
void fill_odd_pixels(const struct image *to, struct rect area, uint32_t pixel);
