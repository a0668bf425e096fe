/* Where every shape ends up: runs of pixels in one row. This alone knows what a paint means. */
#pragma once

#include "render/pixel/blend.h"
#include "render/shape/raster.h"

/* Colours that vary along a span are worked out this many at a time, on the stack. */
#define SPAN_CHUNK 256

/* Each paints x0 up to x1 in row y, in drawing coordinates, leaving out what the clip does. */

void span_fill(
	const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0, int32_t x1);

/*
 * `coverage` has a byte for each pixel from x0. An index is stored where it is 128 or more.
 * NULL covers all.
 */
void span_cover(const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0,
	int32_t x1, const uint8_t *coverage);

/* Whether the paint is just its colour, so that a shape may blend that by itself. */
static inline bool paint_plain(const struct paint *paint)
{
	return !paint->gradient && !(paint->style & BLITD_STYLE_INDEX);
}

/* Whether it is a plain colour that hides what is under it. */
static inline bool paint_replaces(const struct paint *paint)
{
	return paint_plain(paint) &&
		(paint->blend == BLITD_BLEND_COPY ||
			(paint->blend == BLITD_BLEND_OVER && paint->color >> 24 == 255));
}

/* Paints a rectangle that is not empty and lies inside the clip. */
static inline void span_block(
	const struct canvas *canvas, const struct paint *paint, struct rect area)
{
	struct rect place = rect_move(area, canvas->dx, canvas->dy);
	if (paint_plain(paint)) {
		blend_color(canvas->image, place, paint->color, paint->blend);
	} else if (paint->gradient) {
		for (int32_t y = area.y0; y < area.y1; y++)
			span_cover(canvas, paint, y, area.x0, area.x1, NULL);
	} else {
		blend_store(canvas->image, place, paint->color);
	}
}
