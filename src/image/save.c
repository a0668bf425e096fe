#include <errno.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdio.h>
#include <string.h>

#include "blitd-image.h"

/* Level 2 is several times faster than the default, for files a little larger. */
#define COMPRESSION "2"

static void copy_pixels(
	const struct blitd_pixels *pixels, const struct blitd_format_info *format, GdkPixbuf *picture)
{
	size_t bytes = (format->bits + 7) / 8;
	size_t out_pitch = (size_t)gdk_pixbuf_get_rowstride(picture);
	for (size_t y = 0; y < (size_t)pixels->height; y++) {
		const uint8_t *in = (const uint8_t *)pixels->data + y * pixels->pitch;
		uint8_t *out = gdk_pixbuf_get_pixels(picture) + y * out_pitch;
		for (int x = 0; x < pixels->width; x++) {
			uint32_t pixel = 0;
			for (size_t i = 0; i < bytes; i++)
				pixel |= (uint32_t)*in++ << 8 * i;
			uint32_t color = blitd_unpack_color(format, pixel);
			*out++ = (uint8_t)(color >> 16);
			*out++ = (uint8_t)(color >> 8);
			*out++ = (uint8_t)color;
			if (format->alpha)
				*out++ = (uint8_t)(color >> 24);
		}
	}
}

/* These two return NULL, or why they failed. */
static const char *encode(const struct blitd_pixels *pixels, char **png, size_t *size)
{
	const struct blitd_format_info *format = blitd_format_info(pixels->format);
	if (!format)
		return "the pixel format is unknown";
	if (pixels->width <= 0 || pixels->height <= 0)
		return "the picture has no pixels";

	g_autoptr(GdkPixbuf) picture =
		gdk_pixbuf_new(GDK_COLORSPACE_RGB, format->alpha != 0, 8, pixels->width, pixels->height);
	if (!picture)
		return g_strerror(ENOMEM);
	copy_pixels(pixels, format, picture);
	if (!gdk_pixbuf_save_to_buffer(
			picture, png, size, "png", NULL, "compression", COMPRESSION, NULL))
		return "gdk-pixbuf could not encode it as PNG";
	return NULL;
}

static const char *write_file(const char *path, const char *bytes, size_t size)
{
	FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wbe");
	if (!file)
		return g_strerror(errno);
	int cause = fwrite(bytes, 1, size, file) == size ? 0 : errno;
	if ((file == stdout ? fflush(file) : fclose(file)) != 0)
		cause = errno;
	return cause ? g_strerror(cause) : NULL;
}

bool blitd_image_save_png(
	const struct blitd_pixels *pixels, const char *path, char *error, size_t error_size)
{
	g_autofree char *png = NULL;
	size_t size = 0;
	const char *fix = "";
	const char *cause = encode(pixels, &png, &size);
	if (!cause) {
		fix = "; choose another place";
		cause = write_file(path, png, size);
	}
	if (cause && error)
		snprintf(error, error_size, "cannot write %s: %s%s", path, cause, fix);
	return !cause;
}
