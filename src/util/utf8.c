#include "util/utf8.h"

#include <stdint.h>
#include <string.h>

#define INVALID UINT32_MAX

/*
 * The character at `*text`, and moves past it; or INVALID, and moves by one byte. mbrtowc() would
 * need a locale, and glibc's lets code past U+10FFFF through.
 */
static uint32_t next_character(const char **text)
{
	static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
	const unsigned char *at = (const unsigned char *)(*text)++;
	uint32_t code = at[0];
	if (code < 0x80)
		return code;
	int length = __builtin_clz(~(code << 24));
	if (length < 2 || length > 4)
		return INVALID;
	code &= 0x7fU >> length;
	for (int i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return INVALID;
		code = code << 6 | (at[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return INVALID;
	*text += length - 1;
	return code;
}

bool utf8_valid(const char *text)
{
	while (*text)
		if (next_character(&text) == INVALID)
			return false;
	return true;
}

void utf8_make_printable(char *text)
{
	for (const char *at = text; *at;) {
		size_t start = (size_t)(at - text);
		uint32_t code = next_character(&at);
		if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == INVALID)
			memset(text + start, '?', (size_t)(at - text) - start);
	}
}
