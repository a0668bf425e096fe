#include "output/present.h"

#include <stdalign.h>

#include "pixel/kernels.h"
#include "pixel/reshape.h"

#define SCRATCH_PIXELS 65536
/* A piece that is turned is nearly square, so that its rows are long both ways, and two fit. */
#define TURNED_WIDTH 256
#define TURNED_HEIGHT 112

static bool next_piece(struct rect area, int32_t width, int32_t height, struct rect *piece)
{
	if (rect_empty(*piece))
		*piece = (struct rect){.x1 = area.x1, .y1 = area.y0};
	piece->x0 = piece->x1;
	if (piece->x0 == area.x1)
		*piece = (struct rect){area.x0, piece->y1, .y1 = MIN(piece->y1 + height, area.y1)};
	/* Cuts fall between the buffer's cache lines, so that none is written in halves. */
	piece->x1 = area.x1 - piece->x0 <= width ? area.x1 : (piece->x0 + width) & -CACHE_LINE;
	return !rect_empty(*piece);
}

bool present_next_piece(struct rect area, struct rect *piece)
{
	size_t pitch = present_pitch(MIN(rect_width(area), PIECE_WIDTH));
	return next_piece(
		area, PIECE_WIDTH, (int32_t)(SCRATCH_PIXELS * sizeof(uint32_t) / pitch), piece);
}

/* Rows a power of two apart would compete for a few sets of the cache when read downwards. */
static struct image scratch_for(void *pixels, struct rect area, bool turned)
{
	size_t pitch = present_pitch(rect_width(area)) | (turned ? CACHE_LINE : 0);
	return (struct image){pixels, pitch, rect_width(area), rect_height(area), FORMAT(XRGB8888)};
}

static void present_piece(
	const struct painter *painter, const struct image *buffer, struct rect piece, int quarters)
{
	alignas(CACHE_LINE) uint32_t pixels[SCRATCH_PIXELS];
	struct rect clip = quarters ? mapping_unturn(painter->mapping, piece) : piece;
	struct image scratch = scratch_for(pixels, clip, quarters);
	painter->paint(painter->data, &(struct canvas){&scratch, -clip.x0, -clip.y0, clip});
	if (painter->tint)
		kernels.fill_over(
			scratch.data, (ptrdiff_t)scratch.pitch, scratch.width, scratch.height, painter->tint);
	if (quarters) {
		struct image turned = scratch_for(pixels + SCRATCH_PIXELS / 2, piece, true);
		image_turn(&turned, &scratch, quarters);
		scratch = turned;
	}
	image_present(buffer, piece.x0, piece.y0, &scratch, &painter->options);
}

void present_area(const struct painter *painter, const struct image *buffer, struct rect area)
{
	int quarters = painter->mapping ? painter->mapping->quarters : 0;
	struct rect piece = {0};
	while (quarters ? next_piece(area, TURNED_WIDTH, TURNED_HEIGHT, &piece)
					: present_next_piece(area, &piece))
		present_piece(painter, buffer, piece, quarters);
}
