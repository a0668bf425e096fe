/* Pango's font map, which never forgets a font or a glyph, and so is replaced when it has grown. */
#pragma once

#include <pango/pangoft2.h>

#include "text/text.h"

struct fonts {
	PangoContext *context; /* NULL until it is needed */
	GHashTable *seen; /* the descriptions that it has served */
	size_t rendered; /* pixels, of which its glyphs are a part */
};

/* `folder` may be NULL. */
void fonts_init(struct fonts *fonts, const char *folder);
void fonts_finish(struct fonts *fonts);

/* A context that is set to the spec's font, and lasts until the next call. NULL with a fault. */
PangoContext *fonts_choose(struct fonts *fonts, const struct text_spec *spec, struct fault *fault);
