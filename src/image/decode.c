#include "decode.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "source.h"

#define CHUNK_SIZE 65536
#define LARGEST_FILE_MIB 1024

struct decoder {
	struct source source;
	GdkPixbufLoader *loader;
	GByteArray *bytes;
	int width, height;
	int64_t rows_decoded;
};

static bool is_too_large(const struct decoder *decoder)
{
	return decoder->width > BLITD_MAX_SIDE || decoder->height > BLITD_MAX_SIDE;
}

static void on_size(GdkPixbufLoader *loader, int width, int height, void *data)
{
	struct decoder *decoder = data;
	decoder->width = width;
	decoder->height = height;
	/* A size of zero stops the loader before it allocates the pixels. */
	if (is_too_large(decoder))
		gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static void on_rows(GdkPixbufLoader *loader, int x, int y, int width, int height, void *data)
{
	struct decoder *decoder = data;
	decoder->rows_decoded += height;
}

static bool png_reaches_end(const uint8_t *bytes, size_t size)
{
	const size_t signature = 8;
	const size_t framing = 12; /* A chunk's length, type and checksum. */
	for (uint64_t at = signature; at + framing <= size;) {
		if (memcmp(bytes + at + 4, "IEND", 4) == 0)
			return true;
		uint32_t length;
		memcpy(&length, bytes + at, sizeof(length));
		at += framing + (uint64_t)GUINT32_FROM_BE(length);
	}
	return false;
}

static bool jpeg_reaches_end(const uint8_t *bytes, size_t size)
{
	for (size_t at = 0; at + 2 <= size; at++) {
		if (bytes[at] != 0xff)
			continue;
		uint8_t marker = bytes[at + 1];
		if (marker == 0xd9)
			return true;
		/* Segments are skipped whole, since a thumbnail in one has its own end marker. */
		bool has_length = marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8);
		if (has_length && at + 4 <= size)
			at += 1 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
	}
	return false;
}

/* gdk-pixbuf makes up the missing part of these formats without a word. */
static bool is_cut_short(const struct decoder *decoder, GdkPixbufFormat *format)
{
	g_autofree char *type = gdk_pixbuf_format_get_name(format);
	if (strcmp(type, "png") == 0)
		return !png_reaches_end(decoder->bytes->data, decoder->bytes->len);
	if (strcmp(type, "jpeg") == 0)
		return !jpeg_reaches_end(decoder->bytes->data, decoder->bytes->len);
	bool goes_by_rows =
		strcmp(type, "bmp") == 0 || strcmp(type, "pnm") == 0 || strcmp(type, "ico") == 0;
	return goes_by_rows && decoder->rows_decoded < decoder->height;
}

/* The loader takes the last number of a plain PNM file only if white space follows. */
static bool is_plain_pnm(const GByteArray *bytes)
{
	return bytes->len > 2 && bytes->data[0] == 'P' && bytes->data[1] >= '1' &&
		bytes->data[1] <= '3';
}

/* Feeds the file to the loader until either has had enough. Returns 0 or an errno. */
static int feed(struct decoder *decoder, FILE *file, GError **error)
{
	uint8_t chunk[CHUNK_SIZE];
	while (!feof(file) && !is_too_large(decoder)) {
		size_t size = fread(chunk, 1, sizeof(chunk), file);
		if (ferror(file))
			return errno;
		if (decoder->bytes->len + size > (size_t)LARGEST_FILE_MIB << 20)
			return EFBIG;
		g_byte_array_append(decoder->bytes, chunk, (unsigned)size);
		if (!gdk_pixbuf_loader_write(decoder->loader, chunk, size, error))
			return 0;
	}
	if (feof(file) && is_plain_pnm(decoder->bytes))
		gdk_pixbuf_loader_write(decoder->loader, (const uint8_t *)"\n", 1, error);
	return 0;
}

static bool decode(struct decoder *decoder, struct report *report)
{
	const struct source *source = &decoder->source;
	const char *name = source->name;
	g_autoptr(GError) error = NULL;
	int read_error = feed(decoder, source->file, &error);
	bool stopped_early = !feof(source->file);
	gdk_pixbuf_loader_close(decoder->loader, error ? NULL : &error);
	GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(decoder->loader);

	if (read_error)
		return source_fail_read(source, read_error, report);
	if (decoder->bytes->len == 0)
		return report_failure(
			report, BLITD_IMAGE_UNKNOWN, "%s is empty; give a picture file", name);
	if (!format)
		return report_failure(report, BLITD_IMAGE_UNKNOWN,
			"%s is in no known picture format; convert it to PNG or JPEG", name);
	if (is_too_large(decoder))
		return source_fail_size(
			source, (uint32_t)decoder->width, (uint32_t)decoder->height, report);
	if (!stopped_early && is_cut_short(decoder, format))
		return source_fail_truncated(source, report);
	if (error || !gdk_pixbuf_loader_get_pixbuf(decoder->loader))
		return report_failure(report, BLITD_IMAGE_DAMAGED,
			"%s is truncated, damaged or unsupported (%s); copy it again or save it as PNG", name,
			error ? g_strchomp(error->message) : "it has no pixels");
	return true;
}

GdkPixbuf *picture_decode(const char *path, struct report *report)
{
	struct source source;
	if (!source_open(&source, path, report))
		return NULL;

	g_autoptr(GByteArray) bytes = g_byte_array_new();
	g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
	struct decoder decoder = {.source = source, .loader = loader, .bytes = bytes};
	g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size), &decoder);
	g_signal_connect(loader, "area-updated", G_CALLBACK(on_rows), &decoder);
	bool decoded = decode(&decoder, report);
	source_close(&source);
	if (!decoded)
		return NULL;

	GdkPixbuf *upright =
		gdk_pixbuf_apply_embedded_orientation(gdk_pixbuf_loader_get_pixbuf(loader));
	if (!upright)
		report_failure(report, BLITD_IMAGE_TOO_LARGE,
			"out of memory turning %s upright; scale it down", source.name);
	return upright;
}
