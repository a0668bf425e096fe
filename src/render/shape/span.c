#include "render/shape/span.h"

#include "render/shape/gradient.h"

static void store_covered(const struct image *image, int32_t x, int32_t y, int32_t width,
	uint32_t index, const uint8_t *coverage)
{
	for (int32_t start = 0; start < width; start++) {
		int32_t end = start;
		while (end < width && (!coverage || coverage[end] >= 128))
			end++;
		if (end > start)
			blend_store(image, (struct rect){x + start, y, x + end, y + 1}, index);
		start = end;
	}
}

static void blend_gradient(const struct canvas *canvas, const struct paint *paint, int32_t x,
	int32_t y, int32_t width, const uint8_t *coverage)
{
	uint32_t colors[SPAN_CHUNK];
	for (int32_t done = 0; done < width; done += SPAN_CHUNK) {
		int32_t count = MIN(width - done, SPAN_CHUNK);
		gradient_row(paint->gradient, x + done, y, count, colors);
		blend_row(canvas->image, x + done + canvas->dx, y + canvas->dy, count, colors,
			coverage ? coverage + done : NULL, paint->blend);
	}
}

void span_fill(
	const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0, int32_t x1)
{
	struct rect row = rect_intersect((struct rect){x0, y, x1, y + 1}, canvas->clip);
	if (!rect_empty(row))
		span_block(canvas, paint, row);
}

void span_cover(const struct canvas *canvas, const struct paint *paint, int32_t y, int32_t x0,
	int32_t x1, const uint8_t *coverage)
{
	struct rect row = rect_intersect((struct rect){x0, y, x1, y + 1}, canvas->clip);
	if (rect_empty(row))
		return;
	if (coverage)
		coverage += row.x0 - x0;
	int32_t left = row.x0 + canvas->dx, top = y + canvas->dy, width = rect_width(row);

	if (paint->gradient)
		blend_gradient(canvas, paint, row.x0, y, width, coverage);
	else if (paint->style & BLITD_STYLE_INDEX)
		store_covered(canvas->image, left, top, width, paint->color, coverage);
	else
		blend_color_row(canvas->image, left, top, width, paint->color, coverage, paint->blend);
}
