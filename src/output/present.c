#include "output/present.h"

#include <stdalign.h>

#define SCRATCH_PIXELS 65536
/* Memory is fastest in long rows, and a piece this wide is still a tile high. */
#define PIECE_WIDTH 2048
#define CACHE_LINE 64

static void present_piece(
	const struct painter *painter, const struct image *buffer, struct rect piece, size_t pitch)
{
	alignas(CACHE_LINE) uint32_t pixels[SCRATCH_PIXELS];
	struct image scratch = {
		(uint8_t *)pixels, pitch, rect_width(piece), rect_height(piece), FORMAT(XRGB8888)};
	struct rect clip = rect_move(piece, painter->x, painter->y);
	painter->paint(painter->data, &(struct canvas){&scratch, -clip.x0, -clip.y0, clip});
	image_present(buffer, piece.x0, piece.y0, &scratch, &painter->options);
}

void present_direct(const struct painter *painter, const struct image *buffer, struct rect area)
{
	int32_t width = MIN(rect_width(area), PIECE_WIDTH);
	size_t pitch = ALIGN_UP(width * sizeof(uint32_t), CACHE_LINE);
	int32_t height = (int32_t)(SCRATCH_PIXELS * sizeof(uint32_t) / pitch);

	struct rect piece;
	for (piece.y0 = area.y0; piece.y0 < area.y1; piece.y0 = piece.y1) {
		piece.y1 = MIN(piece.y0 + height, area.y1);
		for (piece.x0 = area.x0; piece.x0 < area.x1; piece.x0 = piece.x1) {
			/* Cuts fall between the buffer's cache lines, so that none is written in halves. */
			piece.x1 = area.x1 - piece.x0 <= width ? area.x1 : (piece.x0 + width) & -CACHE_LINE;
			present_piece(painter, buffer, piece, pitch);
		}
	}
}
