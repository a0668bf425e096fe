#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "report.h"

/* Reads a whole, upright picture that fits a surface; "-" is standard input. NULL on failure. */
GdkPixbuf *picture_decode(const char *path, struct report *report);
