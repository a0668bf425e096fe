/* Reads a picture file into a new surface. */
#include "blitd-image.h"
#include "convert.h"
#include "decode.h"
#include "indexed.h"

struct loader {
	struct blitd *blitd;
	const char *name;
	const struct blitd_image_options *options;
	struct source source;
	struct blitd_image_info info;
	struct report report;
};

/* NULL on failure. */
static struct blitd_surface *create_locked(struct loader *loader, int32_t width, int32_t height,
	uint32_t format, struct blitd_pixels *pixels)
{
	struct blitd *blitd = loader->blitd;
	struct blitd_surface *surface =
		blitd_surface_create(blitd, loader->name, width, height, format);
	if (!surface)
		report_failure(&loader->report, BLITD_IMAGE_REFUSED,
			"there is no memory or id for another handle; release some and commit");
	else if (report_check_call(&loader->report, blitd, blitd_lock(surface, pixels)))
		return surface;
	blitd_surface_release(surface);
	return NULL;
}

static struct blitd_surface *load_colors(struct loader *loader)
{
	struct blitd_image_info *info = &loader->info;
	g_autoptr(GdkPixbuf) picture =
		picture_decode(&loader->source, loader->options, info, &loader->report);
	if (!picture)
		return NULL;
	struct blitd_pixels pixels;
	struct blitd_surface *surface =
		create_locked(loader, gdk_pixbuf_get_width(picture), gdk_pixbuf_get_height(picture),
			convert_is_opaque(picture) ? BLITD_FORMAT_XRGB8888 : BLITD_FORMAT_ARGB8888, &pixels);
	if (!surface)
		return NULL;
	if (info->reduced || info->part.width != info->width || info->part.height != info->height)
		blitd_set_rect(blitd_as_object(surface), BLITD_PROPERTY_STANDS_FOR, info->part);
	convert_picture(picture, &pixels);
	blitd_unlock(surface, NULL, 0, BLITD_UNLOCK_LAST);
	return surface;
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

static struct blitd_surface *load_indices(struct loader *loader)
{
	uint32_t wanted = loader->options->format;
	const struct blitd_format_info *format = blitd_format_info(wanted ? wanted : BLITD_FORMAT_C8);
	if (!format || format->palette_size == 0) {
		report_failure(&loader->report, BLITD_IMAGE_NOT_INDEXED,
			"the format asked for %s is not indexed; use C1, C2, C4 or C8", loader->source.name);
		return NULL;
	}

	struct indexed_picture picture;
	struct blitd_pixels pixels;
	struct blitd_surface *surface = NULL;
	if (indexed_decode(&picture, &loader->source, format->bits, &loader->report)) {
		format = wanted ? format : format_of_depth(picture.bits);
		surface = create_locked(loader, picture.width, picture.height, format->fourcc, &pixels);
	}
	if (surface) {
		loader->info = (struct blitd_image_info){
			picture.width, picture.height, {0, 0, picture.width, picture.height}};
		pack_indices(&picture, format->bits, &pixels);
		blitd_unlock(surface, NULL, 0, BLITD_UNLOCK_LAST);
		blitd_set_palette(surface, 0, picture.palette, format->palette_size);
	}
	indexed_finish(&picture);
	return surface;
}

static bool open_source(struct loader *loader, const char *path)
{
	struct bytes bytes = {loader->options->data, loader->options->data_size};
	return bytes.data
		? source_open_memory(&loader->source, path ? path : "the picture", bytes, &loader->report)
		: source_open(&loader->source, path, &loader->report);
}

enum blitd_image_result blitd_image_load_with(struct blitd *blitd, const char *name,
	const char *path, const struct blitd_image_options *options, struct blitd_surface **surface,
	char *error, size_t error_size)
{
	static const struct blitd_image_options plain = {.size = sizeof(plain)};
	if (!options)
		options = &plain;
	struct loader loader = {blitd, name, options, .report = {.text = error, .size = error_size}};
	*surface = NULL;
	if (!open_source(&loader, path))
		return loader.report.result;
	*surface = options->indexed ? load_indices(&loader) : load_colors(&loader);
	source_close(&loader.source);
	if (*surface && options->info)
		*options->info = loader.info;
	return loader.report.result;
}

enum blitd_image_result blitd_image_load(struct blitd *blitd, const char *name, const char *path,
	struct blitd_surface **surface, char *error, size_t error_size)
{
	return blitd_image_load_with(blitd, name, path, NULL, surface, error, error_size);
}
