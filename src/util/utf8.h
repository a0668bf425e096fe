#pragma once

#include <stdbool.h>

/* Whether text is UTF-8 as RFC 3629 has it: no surrogates, overlong forms or code past U+10FFFF. */
bool utf8_valid(const char *text);

/* Turns ASCII's control characters into '?', so that the text prints as one line. */
void utf8_replace_controls(char *text);
