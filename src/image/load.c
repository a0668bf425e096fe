#include <string.h>

#include "blitd-image.h"
#include "decode.h"
#include "indexed.h"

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

/* On failure releases the surface, and leaves NULL in its place. */
static bool lock_new(struct blitd *blitd, struct blitd_surface **surface,
	struct blitd_pixels *pixels, struct report *report)
{
	enum blitd_result locked = blitd_lock(*surface, pixels);
	if (locked == BLITD_OK)
		return true;
	report_failure(report, locked == BLITD_REFUSED ? BLITD_IMAGE_REFUSED : BLITD_IMAGE_DISCONNECTED,
		"%s", blitd_last_failure(blitd)->message);
	blitd_surface_release(*surface);
	*surface = NULL;
	return false;
}

enum blitd_image_result blitd_image_load(struct blitd *blitd, const char *name, const char *path,
	struct blitd_surface **surface, char *error, size_t error_size)
{
	*surface = NULL;
	struct report report = {.text = error, .size = error_size};
	g_autoptr(GdkPixbuf) picture = picture_decode(path, &report);
	if (!picture)
		return report.result;

	*surface = blitd_surface_create(blitd, name, gdk_pixbuf_get_width(picture),
		gdk_pixbuf_get_height(picture),
		is_opaque(picture) ? BLITD_FORMAT_XRGB8888 : BLITD_FORMAT_ARGB8888);
	struct blitd_pixels pixels;
	if (!lock_new(blitd, surface, &pixels, &report))
		return report.result;
	copy_pixels(picture, &pixels);
	blitd_unlock(*surface, NULL, 0, BLITD_UNLOCK_LAST);
	return BLITD_IMAGE_OK;
}

/* The pixels must be clear. */
static void pack_indices(
	const struct indexed_picture *picture, uint32_t bits, const struct blitd_pixels *pixels)
{
	const uint8_t *in = picture->indices;
	for (size_t y = 0; y < (size_t)pixels->height; y++) {
		uint8_t *out = (uint8_t *)pixels->data + y * pixels->pitch;
		for (size_t bit = 0; bit < (size_t)pixels->width * bits; bit += bits)
			out[bit / 8] |= (uint8_t)(*in++ << (8 - bits - bit % 8));
	}
}

static const struct blitd_format_info *format_of_depth(uint32_t bits)
{
	return blitd_format_info(bits == 1 ? BLITD_FORMAT_C1
			: bits == 2                ? BLITD_FORMAT_C2
			: bits == 4                ? BLITD_FORMAT_C4
									   : BLITD_FORMAT_C8);
}

enum blitd_image_result blitd_image_load_indexed(struct blitd *blitd, const char *name,
	const char *path, uint32_t format, struct blitd_surface **surface, char *error,
	size_t error_size)
{
	*surface = NULL;
	struct report report = {.text = error, .size = error_size};
	const struct blitd_format_info *info = blitd_format_info(format ? format : BLITD_FORMAT_C8);
	if (!info || info->palette_size == 0) {
		report_failure(&report, BLITD_IMAGE_NOT_INDEXED,
			"the format asked for %s is not indexed; use C1, C2, C4 or C8", path);
		return report.result;
	}

	struct indexed_picture picture;
	if (indexed_decode(&picture, path, info->bits, &report)) {
		info = format ? info : format_of_depth(picture.bits);
		*surface = blitd_surface_create(blitd, name, picture.width, picture.height, info->fourcc);
		blitd_set_palette(*surface, 0, picture.palette, info->palette_size);
		struct blitd_pixels pixels;
		if (lock_new(blitd, surface, &pixels, &report)) {
			pack_indices(&picture, info->bits, &pixels);
			blitd_unlock(*surface, NULL, 0, BLITD_UNLOCK_LAST);
		}
	}
	indexed_finish(&picture);
	return report.result;
}
