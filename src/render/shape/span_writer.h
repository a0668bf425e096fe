/* Paints the many short spans of a hard-edged shape, and remembers where they went. */
#pragma once

#include "render/pixel/format.h"
#include "render/pixel/prefetch.h"
#include "render/shape/shapes.h"
#include "render/shape/span.h"

#define SPAN_WRITER_PATCHES 64

struct span_writer {
	const struct canvas *canvas;
	const struct paint *paint;
	struct rect clip;
	uint8_t *data; /* of the image if a patch can do the painting; else NULL */
	size_t pitch;
	int32_t dx, dy;
	uint32_t color;
	bool replaces;
	struct drawn drawn;
	struct patch *patches; /* that are yet to be painted */
	size_t count;
};

static inline struct span_writer span_writer_of(const struct canvas *canvas,
	const struct paint *paint, struct patch patches[static SPAN_WRITER_PATCHES])
{
	const struct image *image = canvas->image;
	bool stores = image->format->bits == 32 && paint_replaces(paint);
	bool blends =
		format_native(image->format) && paint_plain(paint) && paint->blend == BLITD_BLEND_OVER;
	return (struct span_writer){
		.canvas = canvas,
		.paint = paint,
		.clip = canvas->clip,
		.data = stores || blends ? image->data : NULL,
		.pitch = image->pitch,
		.dx = canvas->dx,
		.dy = canvas->dy,
		.color = stores ? format_pack(image->format, paint->color) : paint->color,
		.replaces = stores,
		.drawn.bounds = {RECT_FAR, RECT_FAR, -RECT_FAR, -RECT_FAR},
		.patches = patches,
	};
}

/* Paints what is still waiting, and says what has been drawn so far. */
ALWAYS_INLINE struct drawn span_writer_flush(struct span_writer *writer)
{
	if (writer->count)
		kernels.patch_fetched(writer->patches, writer->count, (ptrdiff_t)writer->pitch);
	writer->count = 0;
	return writer->drawn;
}

/*
 * Paints x0 up to x1 in `rows` rows from y, by the next flush. The rows are inside the clip; the
 * columns need not be. No pixel may be given twice.
 */
ALWAYS_INLINE void span_writer_fill(
	struct span_writer *writer, int32_t y, int32_t rows, int32_t x0, int32_t x1)
{
	struct rect area = {MAX(x0, writer->clip.x0), y, MIN(x1, writer->clip.x1), y + rows};
	int32_t width = rect_width(area);
	if (width <= 0)
		return;

	if (writer->data && rows == 1 && width <= PATCH_MAX_WIDTH) {
		uint8_t *to = writer->data + (size_t)(y + writer->dy) * writer->pitch +
			(size_t)(area.x0 + writer->dx) * 4;
		/* It arrives while the next rows are being worked out. */
		prefetch_rows(to, (ptrdiff_t)writer->pitch, (size_t)width * 4, 1, true);
		writer->patches[writer->count++] =
			(struct patch){to, width, 1, writer->color, writer->replaces};
		if (writer->count == SPAN_WRITER_PATCHES)
			span_writer_flush(writer);
	} else {
		span_block(writer->canvas, writer->paint, area);
	}
	struct rect *bounds = &writer->drawn.bounds;
	*bounds = (struct rect){MIN(bounds->x0, area.x0), MIN(bounds->y0, y), MAX(bounds->x1, area.x1),
		MAX(bounds->y1, area.y1)};
	writer->drawn.pixels += (int64_t)width * rows;
}
