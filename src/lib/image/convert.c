#include "convert.h"

#include <string.h>

static const uint8_t *row_of(const GdkPixbuf *picture, int y)
{
	return gdk_pixbuf_read_pixels(picture) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(picture);
}

bool convert_is_opaque(const GdkPixbuf *picture)
{
	if (!gdk_pixbuf_get_has_alpha(picture))
		return true;
	size_t width = (size_t)gdk_pixbuf_get_width(picture);
	for (int y = 0; y < gdk_pixbuf_get_height(picture); y++) {
		const uint8_t *row = row_of(picture, y);
		for (size_t x = 0; x < width; x++) {
			if (row[4 * x + 3] != 0xff)
				return false;
		}
	}
	return true;
}

void convert_picture(const GdkPixbuf *picture, const struct blitd_pixels *pixels)
{
	const struct blitd_format_info *argb = blitd_format_info(BLITD_FORMAT_ARGB8888);
	int channels = gdk_pixbuf_get_n_channels(picture);
	for (int y = 0; y < pixels->height; y++) {
		const uint8_t *in = row_of(picture, y);
		uint8_t *out = (uint8_t *)pixels->data + (size_t)y * pixels->pitch;
		for (int x = 0; x < pixels->width; x++, in += channels, out += sizeof(uint32_t)) {
			uint32_t alpha = channels == 4 ? in[3] : 0xff;
			uint32_t color = alpha << 24 | (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
			uint32_t pixel = GUINT32_TO_LE(alpha == 0xff ? color : blitd_pack_color(argb, color));
			memcpy(out, &pixel, sizeof(pixel));
		}
	}
}
