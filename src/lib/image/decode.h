#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "source.h"

/* Reads an upright picture that fits a surface, as `options` ask. NULL on failure. */
GdkPixbuf *picture_decode(struct source *source, const struct blitd_image_options *options,
	struct blitd_image_info *info, struct report *report);

/* Reads all frames, through gdk-pixbuf, once source_read_more() has begun. NULL on failure. */
GdkPixbufAnimation *animation_decode(struct source *source, struct report *report);
