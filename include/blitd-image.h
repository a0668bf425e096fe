/*
 * libblitd-image: picture files to surfaces, and pixels to PNG files.
 *
 * On failure each call writes one line to `error`, unless that is NULL, which names the cause and
 * the fix. BLITD_ERROR_SIZE bytes hold it unless the path is very long.
 */
#ifndef BLITD_IMAGE_H
#define BLITD_IMAGE_H

#include "blitd.h"

#ifdef __cplusplus
extern "C" {
#endif

enum blitd_image_result {
	BLITD_IMAGE_OK,
	BLITD_IMAGE_MISSING, /* there is no such file */
	BLITD_IMAGE_UNREADABLE, /* it cannot be opened or read */
	BLITD_IMAGE_UNKNOWN, /* it is in no format that gdk-pixbuf knows */
	BLITD_IMAGE_DAMAGED, /* it is truncated or corrupt */
	BLITD_IMAGE_TOO_LARGE, /* for a surface, or for memory */
	BLITD_IMAGE_REFUSED, /* as BLITD_REFUSED: see blitd_last_failure() */
	BLITD_IMAGE_DISCONNECTED, /* as BLITD_DISCONNECTED */
	BLITD_IMAGE_NOT_INDEXED, /* indices were asked for, and it is no PNG with a palette */
};

/*
 * Reads a picture file ("-" is standard input) into a new surface, in the open transaction. The
 * surface is XRGB8888 if every pixel is opaque, else ARGB8888, and upright as EXIF says.
 *
 * On failure `*surface` is NULL. A bad file leaves the transaction as it was; after
 * BLITD_IMAGE_REFUSED, discard it.
 */
enum blitd_image_result blitd_image_load(struct blitd *blitd, const char *name, const char *path,
	struct blitd_surface **surface, char *error, size_t error_size);

/*
 * Likewise, but keeps the indices, palette and transparency of an indexed PNG. `format` is C1, C2,
 * C4 or C8, and must hold every index in use; or 0 for the file's own depth.
 */
enum blitd_image_result blitd_image_load_indexed(struct blitd *blitd, const char *name,
	const char *path, uint32_t format, struct blitd_surface **surface, char *error,
	size_t error_size);

/* Writes pixels of any format as PNG, with alpha if the format has it. "-" is standard output. */
bool blitd_image_save_png(
	const struct blitd_pixels *pixels, const char *path, char *error, size_t error_size);

/*
 * Likewise, with a colour for each index of an indexed format, which stays indexed in the file.
 * NULL stands for the palette that a surface starts with. Other formats ignore it.
 */
bool blitd_image_save_png_with_palette(const struct blitd_pixels *pixels, const uint32_t *palette,
	const char *path, char *error, size_t error_size);

#ifdef __cplusplus
}
#endif

#endif
