#pragma once

/* Colours are 0xAARRGGBB with straight alpha. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* As spelling_read_color(), with a guess at what was meant in its failure. */
bool color_parse(const char *text, uint32_t *color, GError **error);

/* Appends `#rrggbb`, or `#rrggbbaa` if the colour is not opaque. */
void color_print(GString *out, uint32_t color);
