#pragma once

/* Keeps of a large picture only what will be seen. */

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "blitd-image.h"

/* The most by which a JPEG decoder may divide each side: 1, 2, 4 or 8, whichever way is up. */
int reduce_divisor(const struct blitd_image_options *options, int width, int height);

/*
 * Cuts and reduces `upright`, which shows a file of the size in `info`, and fills in the rest of
 * that. Gives a new reference, or NULL when out of memory.
 */
GdkPixbuf *reduce_picture(
	GdkPixbuf *upright, const struct blitd_image_options *options, struct blitd_image_info *info);
