/* Paints the many short spans of a hard-edged shape, and remembers where they went. */
#pragma once

#include <string.h>

#include "pixel/format.h"
#include "pixel/prefetch.h"
#include "raster/shapes.h"
#include "raster/span.h"

/* Past this many pixels, a fill kernel repays its call. */
#define PEN_SHORT 64

struct pen {
	const struct canvas *canvas;
	const struct paint *paint;
	struct rect clip;
	uint8_t *data; /* of the image if painting is just storing `pixel` in 32 bits; else NULL */
	size_t pitch;
	int32_t dx, dy;
	uint32_t pixel;
	struct drawn drawn;
};

static inline struct pen pen_of(const struct canvas *canvas, const struct paint *paint)
{
	const struct image *image = canvas->image;
	bool stores = image->format->bits == 32 && paint_replaces(paint);
	return (struct pen){
		.canvas = canvas,
		.paint = paint,
		.clip = canvas->clip,
		.data = stores ? image->data : NULL,
		.pitch = image->pitch,
		.dx = canvas->dx,
		.dy = canvas->dy,
		.pixel = stores ? format_pack(image->format, paint->color) : 0,
		.drawn.bounds = {RECT_FAR, RECT_FAR, -RECT_FAR, -RECT_FAR},
	};
}

/* Stores that overlap need no loop for the last few pixels. */
static inline void pen_store(uint32_t *to, int32_t width, uint32_t pixel)
{
	const uint32_t four[] = {pixel, pixel, pixel, pixel};
	if (width < 4) {
		to[0] = to[width / 2] = to[width - 1] = pixel;
		return;
	}
	/* Stores miss the cache one after another, but these run ahead of them. */
	prefetch_row((const uint8_t *)to, (size_t)width * 4, true);
	for (int32_t i = 0; 2 * i < width; i += 4) {
		memcpy(to + i, four, sizeof(four));
		memcpy(to + width - 4 - i, four, sizeof(four));
	}
}

/* Paints x0 up to x1 in `rows` rows from y. The rows are inside the clip; the columns need not be.
 */
ALWAYS_INLINE void pen_fill(struct pen *pen, int32_t y, int32_t rows, int32_t x0, int32_t x1)
{
	struct rect area = {MAX(x0, pen->clip.x0), y, MIN(x1, pen->clip.x1), y + rows};
	int32_t width = rect_width(area);
	if (width <= 0)
		return;

	if (pen->data && rows == 1 && width <= PEN_SHORT) {
		void *row = pen->data + (size_t)(y + pen->dy) * pen->pitch;
		pen_store((uint32_t *)row + (area.x0 + pen->dx), width, pen->pixel);
	} else {
		span_block(pen->canvas, pen->paint, area);
	}
	struct rect *bounds = &pen->drawn.bounds;
	*bounds = (struct rect){MIN(bounds->x0, area.x0), MIN(bounds->y0, y), MAX(bounds->x1, area.x1),
		MAX(bounds->y1, area.y1)};
	pen->drawn.pixels += (int64_t)width * rows;
}
