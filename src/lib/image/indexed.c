/* gdk-pixbuf turns indices into colours, so these files go through libpng. */
#include "indexed.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>

#define SIGNATURE_SIZE 8
#define HOW_TO_FIX "save it as a PNG with a palette, or load it as true colour"

struct reader {
	const struct source *source;
	struct report *report;
	png_structp png;
	png_infop info;
};

static void on_error(png_structp png, const char *message)
{
	const struct reader *reader = png_get_error_ptr(png);
	if (ferror(reader->source->file))
		source_fail_read(reader->source, errno, reader->report);
	else if (feof(reader->source->file))
		report_truncated(reader->report, reader->source->name);
	else
		report_failure(reader->report, BLITD_IMAGE_DAMAGED,
			"%s is damaged (%s); copy or save it again", reader->source->name, message);
	png_longjmp(png, 1);
}

/* By default libpng prints its warnings, none of which affects the pixels. */
static void on_warning(png_structp png, const char *message)
{
}

static bool read_header(const struct reader *reader, struct indexed_picture *picture)
{
	const struct source *source = reader->source;
	uint8_t signature[SIGNATURE_SIZE];
	size_t size = fread(signature, 1, sizeof(signature), source->file);
	if (ferror(source->file))
		return source_fail_read(source, errno, reader->report);
	if (size < sizeof(signature) || png_sig_cmp(signature, 0, size) != 0)
		return report_failure(reader->report, BLITD_IMAGE_NOT_INDEXED,
			"%s is not an indexed PNG; " HOW_TO_FIX, source->name);

	png_init_io(reader->png, source->file);
	png_set_sig_bytes(reader->png, SIGNATURE_SIZE);
	png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	/* This skips text and colour profiles, which could inflate to any size. */
	png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_read_info(reader->png, reader->info);

	if (png_get_color_type(reader->png, reader->info) != PNG_COLOR_TYPE_PALETTE)
		return report_failure(reader->report, BLITD_IMAGE_NOT_INDEXED,
			"%s is a PNG, but not indexed; " HOW_TO_FIX, source->name);
	uint32_t width = png_get_image_width(reader->png, reader->info);
	uint32_t height = png_get_image_height(reader->png, reader->info);
	if (!report_check_size(reader->report, source->name, width, height))
		return false;
	picture->width = (int32_t)width;
	picture->height = (int32_t)height;
	picture->bits = png_get_bit_depth(reader->png, reader->info);
	return true;
}

static void read_palette(const struct reader *reader, uint32_t *palette)
{
	png_colorp colors = NULL;
	png_bytep alphas = NULL;
	int color_count = 0;
	int alpha_count = 0;
	png_get_PLTE(reader->png, reader->info, &colors, &color_count);
	png_get_tRNS(reader->png, reader->info, &alphas, &alpha_count, NULL);
	for (int i = 0; i < INDEXED_MOST_COLORS; i++) {
		png_color color = i < color_count ? colors[i] : (png_color){0};
		uint32_t alpha = i < alpha_count ? alphas[i] : 0xff;
		palette[i] =
			alpha << 24 | (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
	}
}

static bool read_indices(const struct reader *reader, struct indexed_picture *picture)
{
	size_t width = (size_t)picture->width;
	picture->indices = calloc((size_t)picture->height, width);
	if (!picture->indices)
		return report_out_of_memory(reader->report, reader->source->name);
	png_set_packing(reader->png);
	int passes = png_set_interlace_handling(reader->png);
	png_read_update_info(reader->png, reader->info);
	for (int pass = 0; pass < passes; pass++) {
		for (size_t y = 0; y < (size_t)picture->height; y++)
			png_read_row(reader->png, picture->indices + y * width, NULL);
	}
	png_read_end(reader->png, NULL);
	return true;
}

static bool read_picture(const struct reader *reader, struct indexed_picture *picture)
{
	if (setjmp(png_jmpbuf(reader->png)))
		return false;
	if (!read_header(reader, picture))
		return false;
	read_palette(reader, picture->palette);
	return read_indices(reader, picture);
}

static bool check_fit(
	const struct reader *reader, const struct indexed_picture *picture, uint32_t bits)
{
	size_t count = (size_t)picture->width * (size_t)picture->height;
	for (size_t i = 0; bits < picture->bits && i < count; i++) {
		if (picture->indices[i] >> bits)
			return report_failure(reader->report, BLITD_IMAGE_TOO_LARGE,
				"%s uses index %d, but C%u has only %u colours; load it as C%u",
				reader->source->name, picture->indices[i], bits, 1u << bits, picture->bits);
	}
	return true;
}

bool indexed_decode(struct indexed_picture *picture, const struct source *source, uint32_t bits,
	struct report *report)
{
	*picture = (struct indexed_picture){0};
	struct reader reader = {source, report};
	reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
	reader.info = png_create_info_struct(reader.png);
	bool decoded =
		reader.info ? read_picture(&reader, picture) : report_out_of_memory(report, source->name);
	png_destroy_read_struct(&reader.png, &reader.info, NULL);
	return decoded && check_fit(&reader, picture, bits);
}

void indexed_finish(struct indexed_picture *picture)
{
	free(picture->indices);
}
