#pragma once

/* Colours are 0xAARRGGBB with straight alpha. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` or a CSS name, in either case. */
bool color_parse(const char *text, uint32_t *color, GError **error);

/* Appends `#rrggbb`, or `#rrggbbaa` if the colour is not opaque. */
void color_print(GString *out, uint32_t color);
