#include "render/batch/primitives.h"
#include "render/batch/text.h"
#include "render/pixel/format.h"
#include "render/pixel/ink.h"
#include "render/shape/span.h"
#include "util/inline.h"

#define NO_SLOT UINT32_MAX

/* `area` is a visible part of the mask. */
ALWAYS_INLINE void draw_mask(const struct canvas *canvas, const struct image *mask, int32_t x,
	int32_t y, const struct paint *paint, struct rect area)
{
	const struct image *image = canvas->image;
	if (paint_plain(paint) && paint->blend == BLITD_BLEND_OVER && format_native(image->format)) {
		kernels.mask_over(image_at(image, area.x0 + canvas->dx, area.y0 + canvas->dy),
			(ptrdiff_t)image->pitch, image_at(mask, area.x0 - x, area.y0 - y),
			(ptrdiff_t)mask->pitch, rect_width(area), rect_height(area), paint->color);
		return;
	}
	for (int32_t row = area.y0; row < area.y1; row++)
		span_cover(canvas, paint, row, area.x0, area.x1, image_at(mask, area.x0 - x, row - y));
}

static void draw_colors(const struct canvas *canvas, const uint8_t *from, int32_t x, int32_t y,
	int32_t count, const struct paint *paint)
{
	uint32_t colors[SPAN_CHUNK], alpha = paint_plain(paint) ? paint->color >> 24 : 255;
	uint8_t coverage[SPAN_CHUNK];
	bool indexed = paint->style & BLITD_STYLE_INDEX;
	for (int32_t i = 0; i < count; i++) {
		uint32_t color = pixel_load(from + (ptrdiff_t)4 * i, 4);
		colors[i] = alpha == 255 ? color : color_scale(color, alpha);
		coverage[i] = indexed ? (uint8_t)(color >> 24) : color ? 255 : 0;
	}
	if (indexed)
		span_cover(canvas, paint, y, x, x + count, coverage);
	else
		blend_row(
			canvas->image, x + canvas->dx, y + canvas->dy, count, colors, coverage, paint->blend);
}

static void draw_ink(const struct canvas *canvas, const struct image *ink, int32_t x, int32_t y,
	const struct paint *paint, struct rect area)
{
	for (int32_t row = area.y0; ink_has_colors(ink) && row < area.y1; row++)
		for (int32_t at = area.x0; at < area.x1; at += SPAN_CHUNK)
			draw_colors(canvas, image_at(ink, at - x, row - y), at, row,
				MIN(area.x1 - at, SPAN_CHUNK), paint);
	struct image mask = ink_mask(ink);
	draw_mask(canvas, &mask, x, y, paint, area);
}

void raster_mask(const struct canvas *canvas, const struct image *mask, int32_t x, int32_t y,
	const struct paint *paint)
{
	struct rect area = rect_intersect(rect_at(x, y, mask->width, mask->height), canvas->clip);
	if (!rect_empty(area))
		draw_ink(canvas, mask, x, y, paint, area);
}

struct primitive_text *batch_next_text(const struct batch *batch, size_t *offset)
{
	for (;;) {
		uint32_t *header = (uint32_t *)batch->data + *offset / 4;
		*offset += wire_primitive_size(*header);
		if (primitive_is_gradient(header)) {
			struct primitive_gradient *gradient = (void *)header;
			header = gradient->words + 2 * (size_t)gradient->stop_count;
		}
		if (wire_primitive_opcode(*header) == WIRE_PRIMITIVE_TEXT)
			return (void *)header;
	}
}

static bool check_text(void *primitive, const struct checker *checker)
{
	struct primitive_text *text = primitive;
	size_t room = wire_primitive_size(text->header) - sizeof(*text);
	if ((uint64_t)text->font_length + text->text_length > room)
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, "words",
			"it has only %zu bytes of font and text; send as many as font_length and text_length say",
			room);
	if (text->text_length > BLITD_MAX_STRING)
		return FAIL(checker->fault, BLITD_ERROR_LIMIT, "text",
			"the text has %u bytes; use at most %d", text->text_length, BLITD_MAX_STRING);
	text->slot = NO_SLOT;
	++*checker->text_count;
	return check_paint(primitive, checker) &&
		check_enum(text->align, WIRE_ALIGN_COUNT, "align", checker->fault);
}

static struct rect text_bounds(const void *primitive, const struct runner *runner)
{
	const struct primitive_text *text = primitive;
	if (text->slot == NO_SLOT)
		return (struct rect){0};
	const struct image *mask = runner->images[text->slot];
	return rect_at(coord_to_pixel(text->x), coord_to_pixel(text->y), mask->width, mask->height);
}

static void draw_text(const void *primitive, struct runner *runner, const struct rect *area)
{
	const struct primitive_text *text = primitive;
	struct paint paint = paint_of(primitive, runner);
	draw_ink(runner->canvas, runner->images[text->slot], coord_to_pixel(text->x),
		coord_to_pixel(text->y), &paint, *area);
	account(runner, *area, rect_area(*area));
}

const struct primitive_ops text_ops = {
	.check = check_text, .bounds = text_bounds, .draw = draw_text};
