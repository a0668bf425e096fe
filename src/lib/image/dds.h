#pragma once

/* DirectDraw surfaces: uncompressed, DXT1, DXT3 and DXT5. Only the first picture is read. */

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "bytes.h"
#include "report.h"

bool dds_matches(struct bytes start);

/* `name` is for messages. NULL on failure. */
GdkPixbuf *dds_decode(struct bytes file, const char *name, struct report *report);
