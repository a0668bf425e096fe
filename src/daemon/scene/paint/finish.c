#include "daemon/scene/paint/finish.h"

#include <math.h>

#include "render/pixel/color.h"
#include "util/fixed.h"

/* How far the centre of a pixel lies outside the centres of the corners along one axis, in 24.8. */
static int64_t overhang(int32_t pixel, int32_t first, int32_t end, int32_t radius)
{
	int64_t inward = (int64_t)MIN(pixel - first, end - 1 - pixel) * COORD_ONE + COORD_ONE / 2;
	return MAX(radius - inward, 0);
}

static void cut_corner(
	const struct canvas *canvas, struct rect corner, struct rect box, int32_t radius)
{
	int64_t inner = MAX(radius - COORD_ONE / 2, 0);
	corner = rect_intersect(corner, canvas->clip);
	for (int32_t y = corner.y0; y < corner.y1 && !rect_empty(corner); y++) {
		uint32_t *pixel =
			(uint32_t *)image_at(canvas->image, corner.x0 + canvas->dx, y + canvas->dy);
		int64_t down = overhang(y, box.y0, box.y1, radius);
		for (int32_t x = corner.x0; x < corner.x1; x++, pixel++) {
			int64_t across = overhang(x, box.x0, box.x1, radius);
			int64_t square = across * across + down * down;
			if (square <= inner * inner || !across || !down)
				continue;
			int64_t inside = radius + COORD_ONE / 2 - (int64_t)sqrt((double)square);
			*pixel = color_scale(*pixel, (uint32_t)CLAMP(inside, 0, 255));
		}
	}
}

void finish_corners(const struct canvas *canvas, struct rect box, int32_t radius)
{
	int32_t side = coord_to_pixel(radius);
	int32_t wide = MIN(side, rect_width(box) / 2), high = MIN(side, rect_height(box) / 2);
	for (int i = 0; i < 4; i++)
		cut_corner(canvas,
			rect_at(i % 2 ? box.x1 - wide : box.x0, i / 2 ? box.y1 - high : box.y0, wide, high),
			box, radius);
}

/* Returns whether any has changed. */
static bool take_row(uint8_t *restrict alpha, const uint32_t *restrict colors, int32_t count)
{
	uint8_t differences = 0;
	for (int32_t x = 0; x < count; x++) {
		differences |= (uint8_t)(alpha[x] ^ colors[x] >> 24);
		alpha[x] = (uint8_t)(colors[x] >> 24);
	}
	return differences;
}

struct rect finish_take_alpha(
	const struct image *alpha, const struct image *image, struct rect area)
{
	struct rect changed = {0};
	for (int32_t y = area.y0; y < area.y1; y++)
		if (take_row(image_at(alpha, area.x0, y), (uint32_t *)image_at(image, area.x0, y),
				rect_width(area)))
			changed = rect_union(changed, (struct rect){area.x0, y, area.x1, y + 1});
	return changed;
}

void finish_shadow(const struct image *image, struct rect area, const struct image *mask,
	int32_t shift, uint32_t color)
{
	area = rect_intersect(area, rect_move(image_bounds(mask), shift, shift));
	for (int32_t y = area.y0; y < area.y1 && !rect_empty(area); y++) {
		uint32_t *colors = (uint32_t *)image_at(image, area.x0, y);
		const uint8_t *coverage = image_at(mask, area.x0 - shift, y - shift);
		for (int32_t x = 0; x < rect_width(area); x++)
			if (colors[x] < COLOR_ALPHA && coverage[x])
				colors[x] = color_over(colors[x], color_scale(color, coverage[x]));
	}
}
