/* The last step of a frame: narrowing it to the output's format. */
#include "render/pixel/color_map.h"
#include "render/pixel/convert.h"
#include "render/pixel/format.h"

const uint8_t dither_thresholds[DITHER_PERIOD][DITHER_PERIOD] = {
	{0, 32, 8, 40, 2, 34, 10, 42},
	{48, 16, 56, 24, 50, 18, 58, 26},
	{12, 44, 4, 36, 14, 46, 6, 38},
	{60, 28, 52, 20, 62, 30, 54, 22},
	{3, 35, 11, 43, 1, 33, 9, 41},
	{51, 19, 59, 27, 49, 17, 57, 25},
	{15, 47, 7, 39, 13, 45, 5, 37},
	{63, 31, 55, 23, 61, 29, 53, 21},
};

static uint8_t threshold_at(int32_t x, int32_t y)
{
	return dither_thresholds[y % DITHER_PERIOD][x % DITHER_PERIOD];
}

static void present_mapped(const struct image *to, struct rect area, struct rows from,
	const struct present_options *options)
{
	for (int32_t y = area.y0; y < area.y1; y++) {
		uint8_t row[DITHER_PERIOD];
		for (int32_t i = 0; i < DITHER_PERIOD; i++)
			row[i] = threshold_at(area.x0 + i, y);
		color_map_row(options->map, image_at(to, area.x0, y), rows_at(from, y - area.y0),
			rect_width(area), options->dither ? row : NULL);
	}
}

/* For a row that starts at x, y. */
static void dither_init(
	struct dither *dither, const struct wire_format *format, int32_t x, int32_t y)
{
	dither->red_bits = MIN(field_bits(format->red), 8);
	dither->green_bits = MIN(field_bits(format->green), 8);
	dither->blue_bits = MIN(field_bits(format->blue), 8);
	for (int32_t i = 0; i < DITHER_PERIOD; i++) {
		uint32_t level = threshold_at(x + i, y) * 4U;
		dither->noise[i] = level >> dither->red_bits << 16 | level >> dither->green_bits << 8 |
			level >> dither->blue_bits;
	}
	for (size_t i = DITHER_PERIOD; i < LENGTH(dither->noise); i++)
		dither->noise[i] = dither->noise[i - DITHER_PERIOD];
}

/* Dithers, if asked, and makes the pixels opaque on the way. */
static void present_in_pieces(
	const struct image *to, struct rect area, struct rows from, bool dither)
{
	_Alignas(64) uint32_t colors[PIECE];
	struct rows piece = {(uint8_t *)colors, 0};
	struct dither dithers[DITHER_PERIOD];

	for (int32_t i = 0; dither && i < MIN(rect_height(area), DITHER_PERIOD); i++)
		dither_init(&dithers[i], to->format, area.x0, area.y0 + i);
	for (int32_t y = 0; y < rect_height(area); y++) {
		for (int32_t x = 0; x < rect_width(area); x += PIECE) {
			int32_t width = MIN(rect_width(area) - x, PIECE);
			const uint32_t *source = rows_at(from, y) + x;
			if (dither)
				kernels.dither(piece.data, source, &dithers[y % DITHER_PERIOD], width);
			else
				kernels.from_xrgb(piece.data, 0, (const uint8_t *)source, 0, width, 1);
			convert_store(to, rect_at(area.x0 + x, area.y0 + y, width, 1), piece);
		}
	}
}

void image_present(const struct image *to, int32_t x, int32_t y, const struct image *from,
	const struct present_options *options)
{
	const struct wire_format *format = to->format;
	struct rect area = rect_at(x, y, from->width, from->height);
	struct rows source = {from->data, (ptrdiff_t)from->pitch};
	bool dither = options && options->dither && format->red && format->bits <= 16;

	if (rect_empty(area))
		return;
	if (format_native(format)) {
		kernels.present(image_at(to, x, y), (ptrdiff_t)to->pitch, source.data, source.pitch,
			from->width, from->height);
	} else if (format == FORMAT(C8) && options && options->map) {
		present_mapped(to, area, source, options);
	} else if (dither || format->alpha || format_indexed(format)) {
		present_in_pieces(to, area, source, dither);
	} else {
		convert_store(to, area, source);
	}
}
