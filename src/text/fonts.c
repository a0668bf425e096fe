#include "text/fonts.h"

#include "util/fixed.h"
#include "util/log.h"

#define MAX_FONTS 128
#define MAX_RENDERED ((size_t)32 << 20)

void fonts_init(struct fonts *fonts, const char *folder)
{
	*fonts = (struct fonts){0};
	if (folder && !FcConfigAppFontAddDir(NULL, (const FcChar8 *)folder))
		log_warning("cannot read the fonts in %s; check --font-dir", folder);
}

void fonts_finish(struct fonts *fonts)
{
	if (!fonts->context)
		return;
	/* The map and its fonts refer to each other. */
	pango_fc_font_map_shutdown(PANGO_FC_FONT_MAP(pango_context_get_font_map(fonts->context)));
	g_object_unref(fonts->context);
	g_hash_table_destroy(fonts->seen);
	*fonts = (struct fonts){0};
}

static void start_anew(struct fonts *fonts)
{
	fonts_finish(fonts);
	PangoFontMap *map = pango_ft2_font_map_new();
	fonts->context = pango_font_map_create_context(map);
	g_object_unref(map);
	fonts->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static PangoFontDescription *describe(const struct text_spec *spec)
{
	PangoFontDescription *font = pango_font_description_from_string(spec->font);
	const char *family = pango_font_description_get_family(font);
	g_autofree char *families = g_strconcat(family ? family : "sans-serif", ",sans-serif", NULL);
	pango_font_description_set_family(font, families);
	pango_font_description_unset_fields(font, PANGO_FONT_MASK_GRAVITY);
	pango_font_description_set_absolute_size(
		font, (double)spec->style.size * PANGO_SCALE / COORD_ONE);
	return font;
}

static bool has_a_font(PangoContext *context)
{
	g_autoptr(PangoFont) font =
		pango_context_load_font(context, pango_context_get_font_description(context));
	return font != NULL;
}

PangoContext *fonts_choose(struct fonts *fonts, const struct text_spec *spec, struct fault *fault)
{
	if (!fonts->context || g_hash_table_size(fonts->seen) > MAX_FONTS ||
		fonts->rendered > MAX_RENDERED)
		start_anew(fonts);
	PangoFontDescription *font = describe(spec);
	pango_context_set_font_description(fonts->context, font);
	bool fresh = g_hash_table_add(fonts->seen, pango_font_description_to_string(font));
	pango_font_description_free(font);
	if (fresh && !has_a_font(fonts->context)) {
		fonts_finish(fonts);
		fault_set(fault, BLITD_ERROR_NOT_FOUND, "font",
			"there are no fonts; install some, or give blitd --font-dir, and restart it");
	}
	return fonts->context;
}
