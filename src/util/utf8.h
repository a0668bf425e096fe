#pragma once

#include <stdbool.h>

/* Whether text is UTF-8 as RFC 3629 has it: no surrogates, overlong forms or code past U+10FFFF. */
bool utf8_valid(const char *text);

/* Turns control characters and broken bytes into '?', so that it is one line of valid text. */
void utf8_make_printable(char *text);
