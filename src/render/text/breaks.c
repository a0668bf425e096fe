#include "render/text/breaks.h"

#include <fribidi.h>
#include <string.h>

/* In characters. */
#define LONGEST_WORD 256

#define ZERO_WIDTH_SPACE 0x200b

static bool is_gap(gunichar c)
{
	return c == ' ' || c == '\n' || c == '\t';
}

char *breaks_loosen(const char *text)
{
	GString *loose = g_string_sized_new(strlen(text));
	for (size_t run = 0; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);
		run = is_gap(c) ? 0 : run + 1;
		/* An accent stays with its letter, within reason. */
		if (run > (g_unichar_ismark(c) ? 2 * LONGEST_WORD : LONGEST_WORD)) {
			g_string_append_unichar(loose, ZERO_WIDTH_SPACE);
			run = 1;
		}
		g_string_append_unichar(loose, c);
	}
	return g_string_free(loose, FALSE);
}

bool breaks_right_to_left(const char *text)
{
	for (; *text; text = g_utf8_next_char(text)) {
		FriBidiCharType type = fribidi_get_bidi_type(g_utf8_get_char(text));
		if (FRIBIDI_IS_LETTER(type))
			return FRIBIDI_IS_RTL(type);
	}
	return false;
}

/* Cutting a quotation in the other direction would swap its halves. */
static int merit_of_cut(const char *at, bool right_to_left)
{
	gunichar next = g_utf8_get_char(at);
	if (g_unichar_ismark(next))
		return 0;
	if (!is_gap((unsigned char)at[-1]))
		return 1;
	FriBidiCharType type = fribidi_get_bidi_type(next);
	return FRIBIDI_IS_LETTER(type) && (bool)FRIBIDI_IS_RTL(type) == right_to_left ? 3 : 2;
}

size_t breaks_segment(const char *text, size_t most, bool right_to_left)
{
	size_t size = strnlen(text, most + 1);
	if (size <= most)
		return size;
	int best = 0;
	for (const char *at = g_utf8_next_char(text); at <= text + most; at = g_utf8_next_char(at)) {
		int merit = merit_of_cut(at, right_to_left);
		if (merit >= best) {
			best = merit;
			size = (size_t)(at - text);
		}
	}
	return size;
}
