#include "render/text/page_ink.h"

#include <math.h>
#include <stdlib.h>

#include "render/pixel/color.h"
#include "render/pixel/ink.h"
#include "render/text/dilate.h"
#include "render/text/printer.h"
#include "util/fixed.h"

/* The squares of the ems of all glyphs. Letters that lie side by side never come to this. */
#define MAX_PILE (16.0 * TEXT_MAX_AREA)

/* Accents can be piled without end, so what strays far from the box is left out. */
static struct rect find_ink(const struct page *page, const struct text_result *result)
{
	struct rect ink = {0};
	for (size_t i = 0; i < page->lines->len; i++) {
		const struct placed_line *line = page_line(page, i);
		PangoRectangle own, box;
		pango_layout_line_get_pixel_extents(line->line, &own, &box);
		/* Backgrounds and rules go under spaces too. */
		if (page->style->markup)
			ink = rect_union(ink,
				rect_at(line->x, line->baseline + box.y, line->width, box.height + box.height / 8));
		ink = rect_union(
			ink, rect_at(line->x + own.x, line->baseline + own.y, own.width, own.height));
	}
	int32_t em =
		text_task_is_segment(page->style->task) ? page->style->size : page->passage.largest;
	int32_t stray = 2 * em / COORD_ONE;
	ink = rect_intersect(
		ink, (struct rect){-stray, -stray, result->width + stray, result->height + stray});
	int32_t margin = (page->style->outline + COORD_ONE - 1) / COORD_ONE;
	return rect_empty(ink)
		? (struct rect){0}
		: (struct rect){ink.x0 - margin, ink.y0 - margin, ink.x1 + margin, ink.y1 + margin};
}

static bool make_ink(struct image *ink, int32_t width, int32_t height, bool has_colors)
{
	*ink = ink_shape(width, height, has_colors);
	ink->data = calloc(1, MAX(image_size(ink), 1));
	return ink->data != NULL;
}

static uint64_t memory_to_render(const struct page *page, struct rect ink, bool has_colors)
{
	/* Colours come with a silhouette. Markup may print a run through a mask of its own. */
	uint64_t depth = 1 + (has_colors ? 5 : 0) + (page->style->markup ? 1 : 0) +
		(page->style->outline ? 1 + DILATE_BYTES : 0);
	uint64_t bytes = (uint64_t)rect_area(ink) * depth;
	for (size_t i = 0; i < page->lines->len; i++)
		bytes += fonts_note_glyphs(page->fonts, page_line(page, i)->line);
	return bytes;
}

/* Letters that are drawn over each other would get round the limit on area. */
static bool check_pile(const struct page *page, struct fault *fault)
{
	const struct text_style *style = page->style;
	if (!style->markup && !style->line_height && style->letter_spacing >= 0)
		return true;
	double pile = 0;
	for (size_t i = 0; i < page->lines->len; i++) {
		for (const GSList *link = page_line(page, i)->line->runs; link; link = link->next) {
			const PangoLayoutRun *run = link->data;
			pile += run->glyphs->num_glyphs * pow(font_em(run->item->analysis.font), 2);
		}
	}
	return pile <= MAX_PILE ||
		FAIL(fault, BLITD_ERROR_LIMIT, "text",
			"the text has too many letters for their size; use less text or a smaller size");
}

static bool make_silhouette(struct image *silhouette, const struct image *ink)
{
	if (!make_ink(silhouette, ink->width, ink->height, false))
		return false;
	struct image mask = ink_mask(ink);
	for (int32_t y = 0; y < ink->height; y++) {
		for (int32_t x = 0; x < ink->width; x++) {
			uint32_t letter = (uint32_t)*image_at(&mask, x, y) << 24;
			*image_at(silhouette, x, y) =
				(uint8_t)(color_over(letter, pixel_load(image_at(ink, x, y), 4)) >> 24);
		}
	}
	return true;
}

/* Returns false when out of memory. */
static bool make_outline(const struct text_style *style, struct text_result *result)
{
	const struct image *letters = &result->letters;
	struct image *outline = &result->outline;
	if (ink_has_colors(letters) && !make_silhouette(outline, letters))
		return false;
	if (!style->outline)
		return true;
	struct image silhouette = *outline;
	bool made = make_ink(outline, letters->width, letters->height, false) &&
		dilate(outline, silhouette.data ? &silhouette : letters, style->outline);
	free(silhouette.data);
	for (size_t i = 0; made && style->sharp && i < image_size(outline); i++)
		outline->data[i] = outline->data[i] >= 128 ? 255 : 0;
	return made;
}

bool page_render(struct page *page, struct text_result *result, struct fault *fault)
{
	struct rect ink = find_ink(page, result);
	if (rect_area(ink) > TEXT_MAX_AREA)
		return FAIL(fault, BLITD_ERROR_LIMIT, "text",
			"the text would cover %d by %d pixels, and the limit is %d in all; use less text or a "
			"smaller size",
			rect_width(ink), rect_height(ink), TEXT_MAX_AREA);
	if (!check_pile(page, fault))
		return false;
	bool has_colors = false;
	for (size_t i = 0; i < page->lines->len; i++)
		has_colors |= line_has_colors(page_line(page, i)->line);
	if (!page_take_room(page, memory_to_render(page, ink, has_colors), result))
		return true;
	if (!make_ink(&result->letters, rect_width(ink), rect_height(ink), has_colors))
		return FAIL_NO_MEMORY(fault);
	result->x = ink.x0;
	result->y = ink.y0;
	struct printer printer = {&result->letters, &page->fonts->own_glyphs, page->style->sharp};
	for (size_t i = 0; i < page->lines->len; i++) {
		const struct placed_line *line = page_line(page, i);
		if (!printer_print(&printer, line->line, line->x - ink.x0, line->baseline - ink.y0))
			return FAIL_NO_MEMORY(fault);
	}
	return make_outline(page->style, result) || FAIL_NO_MEMORY(fault);
}
