#include "util/utf8.h"

#include <stdint.h>

/* mbstowcs() would need a locale, and glibc's lets code past U+10FFFF through. */
bool utf8_valid(const char *text)
{
	static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		uint32_t code = *at++;
		if (code < 0x80)
			continue;
		int length = __builtin_clz(~(code << 24));
		if (length < 2 || length > 4)
			return false;
		code &= 0x7fU >> length;
		for (int i = 1; i < length; i++) {
			if ((*at & 0xc0) != 0x80)
				return false;
			code = code << 6 | (*at++ & 0x3f);
		}
		if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
			return false;
	}
	return true;
}

void utf8_replace_controls(char *text)
{
	for (char *c = text; *c; c++)
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			*c = '?';
}
