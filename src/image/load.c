#include <string.h>

#include "blitd-image.h"
#include "convert.h"
#include "decode.h"
#include "indexed.h"

/* On failure releases the surface, and leaves NULL in its place. */
static bool lock_new(struct blitd *blitd, struct blitd_surface **surface,
	struct blitd_pixels *pixels, struct report *report)
{
	if (report_check_call(report, blitd, blitd_lock(*surface, pixels)))
		return true;
	blitd_surface_release(*surface);
	*surface = NULL;
	return false;
}

static GdkPixbuf *read_picture(const char *path, const struct blitd_image_options *given,
	struct blitd_image_info *info, struct report *report)
{
	struct blitd_image_options options = {0};
	if (given)
		memcpy(&options, given, MIN(given->size, sizeof(options)));
	struct source source;
	if (options.data ? !source_open_memory(
						   &source, path, (struct bytes){options.data, options.data_size}, report)
					 : !source_open(&source, path, report))
		return NULL;
	GdkPixbuf *picture = picture_decode(&source, &options, info, report);
	if (picture && options.info)
		*options.info = *info;
	source_close(&source);
	return picture;
}

enum blitd_image_result blitd_image_load(struct blitd *blitd, const char *name, const char *path,
	struct blitd_surface **surface, char *error, size_t error_size)
{
	return blitd_image_load_with(blitd, name, path, NULL, surface, error, error_size);
}

enum blitd_image_result blitd_image_load_with(struct blitd *blitd, const char *name,
	const char *path, const struct blitd_image_options *options, struct blitd_surface **surface,
	char *error, size_t error_size)
{
	*surface = NULL;
	struct report report = {.text = error, .size = error_size};
	struct blitd_image_info info;
	g_autoptr(GdkPixbuf) picture = read_picture(path, options, &info, &report);
	if (!picture)
		return report.result;

	*surface = blitd_surface_create(blitd, name, gdk_pixbuf_get_width(picture),
		gdk_pixbuf_get_height(picture),
		convert_is_opaque(picture) ? BLITD_FORMAT_XRGB8888 : BLITD_FORMAT_ARGB8888);
	struct blitd_pixels pixels;
	if (!lock_new(blitd, surface, &pixels, &report))
		return report.result;
	if (info.reduced || info.part.width != info.width || info.part.height != info.height)
		blitd_set_rect(blitd_as_object(*surface), BLITD_PROPERTY_STANDS_FOR, info.part);
	convert_picture(picture, &pixels);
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
