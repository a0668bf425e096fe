#pragma once

/* gdk-pixbuf's straight RGB or RGBA, as a surface's pixels. */

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "blitd.h"

bool convert_is_opaque(const GdkPixbuf *picture);

/* `pixels` have the picture's size, and are XRGB8888 or ARGB8888. */
void convert_picture(const GdkPixbuf *picture, const struct blitd_pixels *pixels);
