#include <string.h>

#include "blitd-image.h"
#include "decode.h"

static const uint8_t *row_of(const GdkPixbuf *picture, int y)
{
	return gdk_pixbuf_read_pixels(picture) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(picture);
}

static bool is_opaque(const GdkPixbuf *picture)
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

static void copy_pixels(const GdkPixbuf *picture, const struct blitd_pixels *pixels)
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

enum blitd_image_result blitd_image_load(struct blitd *blitd, const char *name, const char *path,
	struct blitd_surface **surface, char *error, size_t error_size)
{
	*surface = NULL;
	struct report report = {.text = error, .size = error_size};
	g_autoptr(GdkPixbuf) picture = picture_decode(path, &report);
	if (!picture)
		return report.result;

	struct blitd_surface *created = blitd_surface_create(blitd, name, gdk_pixbuf_get_width(picture),
		gdk_pixbuf_get_height(picture),
		is_opaque(picture) ? BLITD_FORMAT_XRGB8888 : BLITD_FORMAT_ARGB8888);
	struct blitd_pixels pixels;
	enum blitd_result locked = blitd_lock(created, &pixels);
	if (locked != BLITD_OK) {
		report_failure(&report,
			locked == BLITD_REFUSED ? BLITD_IMAGE_REFUSED : BLITD_IMAGE_DISCONNECTED, "%s",
			blitd_last_failure(blitd)->message);
		blitd_surface_release(created);
		return report.result;
	}
	copy_pixels(picture, &pixels);
	blitd_unlock(created, NULL, 0, BLITD_UNLOCK_LAST);
	*surface = created;
	return BLITD_IMAGE_OK;
}
