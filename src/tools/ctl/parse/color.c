#include "tools/ctl/parse/color.h"

#include "protocol/spelling.h"
#include "tools/ctl/parse/failure.h"

#define OPAQUE 0xff000000u

bool color_parse(const char *text, uint32_t *color, GError **error)
{
	if (spelling_read_color(text, color))
		return true;
	GPtrArray *choices = g_ptr_array_new();
	for (size_t i = 0; spelling_color_name(i); i++)
		choices_add(choices, spelling_color_name(i));
	const char *guess = nearest_word(text, choices);
	g_ptr_array_unref(choices);
	if (guess)
		return fail(error, STATUS_USAGE, "unknown colour '%s'; did you mean '%s'?", text, guess);
	return fail(error, STATUS_USAGE,
		"'%s' is not a colour; use #rgb, #rrggbb, #rrggbbaa or a CSS name", text);
}

void color_print(GString *out, uint32_t color)
{
	g_string_append_printf(out, "#%06x", color & ~OPAQUE);
	if ((color & OPAQUE) != OPAQUE)
		g_string_append_printf(out, "%02x", color >> 24);
}
