/* Pictures and colours made in code. */
#include <math.h>

#include "demo.h"

static double saturate(double value)
{
	return fmin(fmax(value, 0), 1);
}

uint32_t art_mix(uint32_t from, uint32_t to, double amount)
{
	uint32_t mixed = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		double start = from >> shift & 0xff, end = to >> shift & 0xff;
		mixed |= (uint32_t)lround(start + (end - start) * saturate(amount)) << shift;
	}
	return mixed;
}

uint32_t art_with_alpha(uint32_t color, double alpha)
{
	return (color & 0xffffff) | (uint32_t)lround(saturate(alpha) * 255) << 24;
}

uint32_t art_wheel(const uint32_t *colors, size_t count, double turns)
{
	double at = (turns - floor(turns)) * (double)count;
	size_t before = (size_t)at;
	return art_mix(colors[before % count], colors[(before + 1) % count], at - floor(at));
}

double art_noise(uint32_t item, uint32_t trait)
{
	uint32_t bits = item * 0x9e3779b1 + trait * 0x7feb352d + 1;
	for (int round = 0; round < 3; round++)
		bits = (bits ^ bits >> 15) * 0x2c1b3c6d;
	return bits / 4294967296.0;
}

struct blitd_surface *art_sheet(
	struct blitd *blitd, int width, int height, struct blitd_canvas **canvas)
{
	struct blitd_surface *sheet =
		blitd_surface_create(blitd, NULL, width, height, BLITD_FORMAT_ARGB8888);
	*canvas = blitd_surface_canvas(sheet);
	return sheet;
}

struct blitd_surface *art_shade(struct blitd *blitd, int side, shader *shade, uint32_t tint)
{
	const struct blitd_format_info *format = blitd_format_info(BLITD_FORMAT_ARGB8888);
	struct blitd_surface *surface = blitd_surface_create(blitd, NULL, side, side, format->fourcc);
	struct blitd_pixels pixels;
	if (blitd_lock(surface, &pixels) != BLITD_OK)
		return surface;
	for (int y = 0; y < side; y++) {
		uint32_t *row = (uint32_t *)((char *)pixels.data + (size_t)y * pixels.pitch);
		for (int x = 0; x < side; x++) {
			uint32_t color = shade((2.0 * x + 1) / side - 1, (2.0 * y + 1) / side - 1, tint);
			row[x] = blitd_pack_color(format, color);
		}
	}
	blitd_unlock(surface, NULL, 0, BLITD_UNLOCK_LAST);
	return surface;
}
