/* Paints the many short spans of a hard-edged shape, and remembers where they went. */
#pragma once

#include "render/pixel/format.h"
#include "render/pixel/prefetch.h"
#include "render/shape/shapes.h"
#include "render/shape/span.h"

#define PEN_PATCHES 64

struct pen {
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

static inline struct pen pen_of(const struct canvas *canvas, const struct paint *paint,
	struct patch patches[static PEN_PATCHES])
{
	const struct image *image = canvas->image;
	bool stores = image->format->bits == 32 && paint_replaces(paint);
	bool blends =
		format_native(image->format) && paint_plain(paint) && paint->blend == BLITD_BLEND_OVER;
	return (struct pen){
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
ALWAYS_INLINE struct drawn pen_flush(struct pen *pen)
{
	if (pen->count)
		kernels.patch_fetched(pen->patches, pen->count, (ptrdiff_t)pen->pitch);
	pen->count = 0;
	return pen->drawn;
}

/*
 * Paints x0 up to x1 in `rows` rows from y, by the next flush. The rows are inside the clip; the
 * columns need not be. No pixel may be given twice.
 */
ALWAYS_INLINE void pen_fill(struct pen *pen, int32_t y, int32_t rows, int32_t x0, int32_t x1)
{
	struct rect area = {MAX(x0, pen->clip.x0), y, MIN(x1, pen->clip.x1), y + rows};
	int32_t width = rect_width(area);
	if (width <= 0)
		return;

	if (pen->data && rows == 1 && width <= PATCH_MAX_WIDTH) {
		uint8_t *to =
			pen->data + (size_t)(y + pen->dy) * pen->pitch + (size_t)(area.x0 + pen->dx) * 4;
		/* It arrives while the next rows are being worked out. */
		prefetch_rows(to, (ptrdiff_t)pen->pitch, (size_t)width * 4, 1, true);
		pen->patches[pen->count++] = (struct patch){to, width, 1, pen->color, pen->replaces};
		if (pen->count == PEN_PATCHES)
			pen_flush(pen);
	} else {
		span_block(pen->canvas, pen->paint, area);
	}
	struct rect *bounds = &pen->drawn.bounds;
	*bounds = (struct rect){MIN(bounds->x0, area.x0), MIN(bounds->y0, y), MAX(bounds->x1, area.x1),
		MAX(bounds->y1, area.y1)};
	pen->drawn.pixels += (int64_t)width * rows;
}
