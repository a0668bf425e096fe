/*
 * Pango breaks text into lines, and they are stacked, aligned and cut short here: its own sums
 * overflow, its limit on lines is for each paragraph, and its left is a Hebrew line's right.
 */
#include "render/text/typesetter.h"

#include <stdlib.h>
#include <string.h>

#include "render/text/breaks.h"
#include "render/text/dilate.h"
#include "render/text/fonts.h"
#include "util/buffer.h"
#include "util/fixed.h"

#define ELLIPSIS "\u2026"

/* No line of text that is cut short needs more characters to fill it. */
#define MAX_LAST_LINE 4096

/* A segment has about as many bytes as there are ems in this many pixels. */
#define SEGMENT_WIDTH 8192

/* What Pango's layout takes for a byte of text, if each is a line or a run of its own. */
#define LAYOUT_BYTES 512

struct typesetter {
	struct fonts fonts;
};

/* In pixels. */
struct placed_line {
	PangoLayoutLine *line;
	int32_t x, baseline, width, bottom;
};

struct page {
	struct fonts *fonts;
	size_t room, taken; /* bytes */
	const struct text_style *style;
	PangoLayout *body, *last_line; /* the second only for an ellipsis */
	GArray *lines; /* struct placed_line */
};

struct typesetter *typesetter_create(const char *font_folder)
{
	struct typesetter *typesetter = g_new(struct typesetter, 1);
	fonts_init(&typesetter->fonts, font_folder);
	return typesetter;
}

void typesetter_destroy(struct typesetter *typesetter)
{
	fonts_finish(&typesetter->fonts);
	g_free(typesetter);
}

int typesetter_fd(const struct typesetter *typesetter)
{
	return typesetter->fonts.listed ? typesetter->fonts.watch.fd : -1;
}

bool typesetter_fonts_changed(struct typesetter *typesetter)
{
	return fonts_changed(&typesetter->fonts);
}

bool typesetter_was_disturbed(struct typesetter *typesetter)
{
	return fonts_changed(&typesetter->fonts) && !typesetter->fonts.being_written;
}

void typesetter_reload(struct typesetter *typesetter, bool wary)
{
	fonts_forget_files(&typesetter->fonts, wary);
}

/* Part of a longer text, on one line. A mark in front gives it the direction of the whole. */
static PangoLayout *excerpt(
	PangoContext *context, const char *text, size_t size, bool right_to_left, const char *ending)
{
	g_autoptr(GString) line = g_string_new(NULL);
	g_string_append_unichar(line, right_to_left ? 0x200f : 0x200e);
	for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		g_string_append_unichar(line, g_unichar_isspace(c) && !g_unichar_isprint(c) ? ' ' : c);
	}
	g_string_append(line, ending);
	PangoLayout *layout = pango_layout_new(context);
	pango_layout_set_single_paragraph_mode(layout, TRUE);
	pango_layout_set_text(layout, line->str, -1);
	return layout;
}

static struct placed_line place_line(PangoLayoutLine *line, int32_t top)
{
	int64_t width = 0;
	for (const GSList *link = line->runs; link; link = link->next) {
		const PangoGlyphString *glyphs = ((const PangoLayoutRun *)link->data)->glyphs;
		for (int i = 0; i < glyphs->num_glyphs; i++)
			width += glyphs->glyphs[i].geometry.width;
	}
	PangoRectangle box;
	pango_layout_line_get_pixel_extents(line, NULL, &box);
	return (struct placed_line){
		.line = line,
		.baseline = top - box.y,
		.width = (int32_t)CLAMP((width + PANGO_SCALE - 1) / PANGO_SCALE, 0, RECT_FAR),
		.bottom = top + box.height,
	};
}

static struct placed_line *line_at(const struct page *page, size_t index)
{
	return &g_array_index(page->lines, struct placed_line, index);
}

static bool runs_leftwards(const PangoLayoutLine *line)
{
	return line->resolved_dir == PANGO_DIRECTION_RTL;
}

/* Refills the last line with the rest of its paragraph. */
static void end_in_ellipsis(struct page *page)
{
	struct placed_line *last = line_at(page, page->lines->len - 1);
	const char *rest = pango_layout_get_text(page->body) + last->line->start_index, *end = rest;
	for (int i = 0; i < MAX_LAST_LINE && *end && *end != '\n' && *end != '\r'; i++)
		end = g_utf8_next_char(end);
	page->last_line = excerpt(pango_layout_get_context(page->body), rest, (size_t)(end - rest),
		runs_leftwards(last->line), ELLIPSIS);
	pango_layout_set_width(page->last_line, pango_layout_get_width(page->body));
	pango_layout_set_ellipsize(page->last_line, PANGO_ELLIPSIZE_END);
	last->line = pango_layout_get_line_readonly(page->last_line, 0);
	last->width = place_line(last->line, 0).width;
}

/* Stops once they are too tall to be rendered. */
static void stack_lines(struct page *page)
{
	const struct text_style *style = page->style;
	int32_t top = 0;
	for (const GSList *link = pango_layout_get_lines_readonly(page->body);
		link && top <= TEXT_MAX_SIDE; link = link->next) {
		struct placed_line line = place_line(link->data, top);
		bool full = style->lines ? page->lines->len == (guint)style->lines
								 : style->height && line.bottom > style->height;
		if (full && style->width && page->lines->len) {
			end_in_ellipsis(page);
			return;
		}
		g_array_append_val(page->lines, line);
		top = line.bottom;
	}
}

static void align_lines(const struct page *page, struct text_result *result)
{
	result->lines = (int32_t)page->lines->len;
	result->baseline = line_at(page, 0)->baseline;
	result->height = line_at(page, page->lines->len - 1)->bottom;
	result->width = page->style->width;
	for (size_t i = 0; i < page->lines->len && !page->style->width; i++)
		result->width = MAX(result->width, line_at(page, i)->width);
	for (size_t i = 0; i < page->lines->len; i++) {
		struct placed_line *line = line_at(page, i);
		int32_t align = page->style->align, spare = result->width - line->width;
		if (align == BLITD_ALIGN_CENTER)
			line->x = spare / 2;
		else if (align == BLITD_ALIGN_RIGHT ||
			(align != BLITD_ALIGN_LEFT && (align == BLITD_ALIGN_END) != runs_leftwards(line->line)))
			line->x = spare;
	}
}

/* Accents can be piled without end, so what strays far from the box is left out. */
static struct rect find_ink(const struct page *page, const struct text_result *result)
{
	struct rect ink = {0};
	for (size_t i = 0; i < page->lines->len; i++) {
		const struct placed_line *line = line_at(page, i);
		PangoRectangle own;
		pango_layout_line_get_pixel_extents(line->line, &own, NULL);
		ink = rect_union(
			ink, rect_at(line->x + own.x, line->baseline + own.y, own.width, own.height));
	}
	int32_t stray = 2 * page->style->size / COORD_ONE;
	ink = rect_intersect(
		ink, (struct rect){-stray, -stray, result->width + stray, result->height + stray});
	int32_t margin = (page->style->outline + COORD_ONE - 1) / COORD_ONE;
	return rect_empty(ink)
		? (struct rect){0}
		: (struct rect){ink.x0 - margin, ink.y0 - margin, ink.x1 + margin, ink.y1 + margin};
}

static bool make_mask(struct image *mask, struct rect area)
{
	*mask = (struct image){
		.pitch = image_pitch(FORMAT(A8), rect_width(area)),
		.width = rect_width(area),
		.height = rect_height(area),
		.format = FORMAT(A8),
	};
	mask->data = calloc(1, MAX(image_size(mask), 1));
	return mask->data != NULL;
}

/* Returns whether the room is enough. */
static bool take_room(struct page *page, uint64_t bytes, struct text_result *result)
{
	page->taken = (size_t)MIN(page->taken + bytes, SIZE_MAX / 2);
	result->needs = page->taken > page->room ? page->taken : 0;
	return !result->needs;
}

static uint64_t memory_to_render(const struct page *page, struct rect ink)
{
	uint64_t bytes = (uint64_t)rect_area(ink) * (page->style->outline ? 2 + DILATE_BYTES : 1);
	for (size_t i = 0; i < page->lines->len; i++)
		bytes += fonts_note_glyphs(page->fonts, line_at(page, i)->line);
	return bytes;
}

static bool render(struct page *page, struct text_result *result, struct fault *fault)
{
	struct rect ink = find_ink(page, result);
	if (rect_area(ink) > TEXT_MAX_AREA)
		return FAIL(fault, BLITD_ERROR_LIMIT, "text",
			"the text would cover %d by %d pixels, and the limit is %d in all; use less text or a "
			"smaller size",
			rect_width(ink), rect_height(ink), TEXT_MAX_AREA);
	if (!take_room(page, memory_to_render(page, ink), result))
		return true;
	if (!make_mask(&result->letters, ink))
		return FAIL_NO_MEMORY(fault);
	result->x = ink.x0;
	result->y = ink.y0;
	FT_Bitmap bitmap = {
		.rows = (unsigned)result->letters.height,
		.width = (unsigned)result->letters.width,
		.pitch = (int)result->letters.pitch,
		.buffer = result->letters.data,
		.num_grays = 256,
		.pixel_mode = FT_PIXEL_MODE_GRAY,
	};
	for (size_t i = 0; i < page->lines->len; i++) {
		const struct placed_line *line = line_at(page, i);
		pango_ft2_render_layout_line(
			&bitmap, line->line, line->x - ink.x0, line->baseline - ink.y0);
	}
	return !page->style->outline ||
		(make_mask(&result->outline, ink) &&
			dilate(&result->outline, &result->letters, page->style->outline)) ||
		FAIL_NO_MEMORY(fault);
}

/*
 * Pango shapes the rest of a run again for each line that it takes from it, so an attribute that
 * changes nothing keeps the runs short.
 */
static PangoAttrList *wrapping_attributes(const char *text)
{
	PangoAttrList *attributes = pango_attr_list_new();
	pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
	for (guint start = 0; text[start];) {
		PangoAttribute *run = pango_attr_fallback_new(TRUE);
		run->start_index = start;
		start += (guint)breaks_segment(text + start, TEXT_MAX_SEGMENT, false);
		run->end_index = start;
		pango_attr_list_insert(attributes, run);
	}
	return attributes;
}

static PangoLayout *lay_out(PangoContext *context, const struct text_spec *spec)
{
	int32_t task = spec->style.task;
	if (task == TEXT_RENDER_SEGMENT || task == TEXT_RENDER_SEGMENT_RTL)
		return excerpt(
			context, spec->text, strlen(spec->text), task == TEXT_RENDER_SEGMENT_RTL, "");
	PangoLayout *layout = pango_layout_new(context);
	if (!spec->style.width) {
		pango_layout_set_text(layout, spec->text, -1);
		return layout;
	}
	g_autofree char *loose = breaks_loosen(spec->text);
	g_autoptr(PangoAttrList) attributes = wrapping_attributes(loose);
	pango_layout_set_text(layout, loose, -1);
	pango_layout_set_attributes(layout, attributes);
	pango_layout_set_width(layout, spec->style.width * PANGO_SCALE);
	pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
	return layout;
}

static bool check_side(int32_t side, const char *field, struct fault *fault)
{
	return side <= TEXT_MAX_SIDE ||
		FAIL(fault, BLITD_ERROR_LIMIT, field,
			"the text would pass the limit of %d pixels a side; shorten it, wrap it with width "
			"and lines, or make it a marquee",
			TEXT_MAX_SIDE);
}

static int32_t natural_width(PangoContext *context, const struct text_spec *spec)
{
	struct text_spec unwrapped = *spec;
	unwrapped.style.width = 0;
	g_autoptr(PangoLayout) layout = lay_out(context, &unwrapped);
	int32_t width = 0;
	for (const GSList *link = pango_layout_get_lines_readonly(layout); link; link = link->next)
		width = MAX(width, place_line(link->data, 0).width);
	return width;
}

static bool set_page(struct fonts *fonts, const struct text_spec *spec, size_t room,
	struct text_result *result, struct fault *fault)
{
	if (!check_side(spec->style.width, "width", fault))
		return false;
	struct page page = {fonts, room, .style = &spec->style};
	if (!take_room(&page, strlen(spec->text) * LAYOUT_BYTES, result))
		return true;
	page.body = lay_out(fonts->context, spec);
	page.lines = g_array_new(FALSE, FALSE, sizeof(struct placed_line));
	stack_lines(&page);
	align_lines(&page, result);
	result->natural_width = spec->style.width && spec->style.flows
		? natural_width(fonts->context, spec)
		: result->width;
	bool done = check_side(MAX(result->width, result->height), "text", fault) &&
		(spec->style.task == TEXT_MEASURE || render(&page, result, fault));
	g_array_unref(page.lines);
	g_clear_object(&page.last_line);
	g_object_unref(page.body);
	return done;
}

static void line_up_segments(struct text_result *result)
{
	struct text_segment *segments = result->segments;
	for (size_t i = 0; result->right_to_left && i < result->segment_count / 2; i++) {
		struct text_segment other = segments[result->segment_count - 1 - i];
		segments[result->segment_count - 1 - i] = segments[i];
		segments[i] = other;
	}
	for (size_t i = 0; i < result->segment_count; i++) {
		segments[i].x = result->width;
		result->width = MIN(result->width + segments[i].width, RECT_FAR);
	}
}

static bool divide(PangoContext *context, const struct text_spec *spec, struct text_result *result,
	struct fault *fault)
{
	size_t most = CLAMP(SEGMENT_WIDTH * COORD_ONE / spec->style.size, 4, TEXT_MAX_SEGMENT);
	result->right_to_left = breaks_right_to_left(spec->text);
	result->lines = 1;
	struct buffer segments = {0};
	int32_t descent = 0;
	size_t start = 0;
	do {
		struct text_segment *segment = buffer_add(&segments, sizeof(*segment));
		result->segments = segments.data;
		if (!segment)
			return FAIL_NO_MEMORY(fault);
		size_t size = breaks_segment(spec->text + start, most, result->right_to_left);
		g_autoptr(PangoLayout) layout =
			excerpt(context, spec->text + start, size, result->right_to_left, "");
		struct placed_line line = place_line(pango_layout_get_line_readonly(layout, 0), 0);
		*segment = (struct text_segment){(uint32_t)start, (uint32_t)size, 0, line.width};
		result->segment_count++;
		result->baseline = MAX(result->baseline, line.baseline);
		descent = MAX(descent, line.bottom - line.baseline);
		start += size;
	} while (spec->text[start]);
	result->height = result->baseline + descent;
	line_up_segments(result);
	return true;
}

bool typesetter_run(struct typesetter *typesetter, const struct text_spec *spec, size_t room,
	struct text_result *result, struct fault *fault)
{
	PangoContext *context = fonts_choose(&typesetter->fonts, spec, fault);
	if (!context)
		return false;
	bool done = spec->style.task == TEXT_DIVIDE
		? divide(context, spec, result, fault)
		: set_page(&typesetter->fonts, spec, room, result, fault);
	fonts_trim(&typesetter->fonts);
	return done;
}
