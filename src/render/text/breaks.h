/* Where text is cut before Pango sees it, which is slow on long words and wrong on long lines. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A copy, for g_free(), in which no word is very long. */
char *breaks_loosen(const char *text);

/* Whether its first letter is of a script that runs from right to left. */
bool breaks_right_to_left(const char *text);

/* The bytes in the first segment of a line: from 1 to `most`, which is at least 4. */
size_t breaks_segment(const char *text, size_t most, bool right_to_left);
