/* Labels, in capitals of three by five cells. */
#include <math.h>
#include <string.h>

#include "demo.h"

/* From a to z. Each octal digit is a row, from the top. */
static const uint16_t glyphs[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
	072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
	055557, 055552, 055775, 055255, 055222, 071247};

void draw_label(
	struct blitd_canvas *canvas, const char *text, double middle, double top, double cell)
{
	double left = round(middle - ((double)strlen(text) * 4 - 1) * cell / 2);
	for (int i = 0; text[i]; i++) {
		unsigned glyph = text[i] >= 'a' && text[i] <= 'z' ? glyphs[text[i] - 'a'] : 0;
		for (int row = 0; row < 5; row++)
			for (int column = 0; column < 3; column++)
				if (glyph >> (14 - row * 3 - column) & 1)
					blitd_draw_rect(canvas, BLITD_PAINT(0xffb6c2e0), left + (i * 4 + column) * cell,
						round(top) + row * cell, cell, cell);
	}
}
