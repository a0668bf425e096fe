#include "render/image/blur.h"

#include <stdlib.h>
#include <string.h>

#include "util/fixed.h"

#define MEAN_BITS 24

/* A box of radius r has a variance of r(r + 1) / 3, so widening it by one adds 2(r + 1) / 3. */
struct blur blur_of(int32_t spread)
{
	const int64_t unit = (int64_t)COORD_ONE * COORD_ONE;
	int64_t lacking = 3 * (int64_t)spread * spread / 4;
	struct blur blur = {0};
	for (size_t i = 0; lacking > (blur.radii[i] + 1) * unit; i = (i + 1) % LENGTH(blur.radii))
		lacking -= 2 * unit * ++blur.radii[i];
	return blur;
}

static uint32_t share_of(int32_t radius)
{
	return (UINT32_C(1) << MEAN_BITS) / (2 * (uint32_t)radius + 1);
}

static uint8_t mean(uint32_t sum, uint32_t share)
{
	return (uint8_t)((sum * share + (1 << (MEAN_BITS - 1))) >> MEAN_BITS);
}

static void filter_across(
	uint8_t *restrict to, const uint8_t *restrict from, int32_t width, int32_t radius)
{
	uint32_t sum = 0, share = share_of(radius);
	for (int32_t x = -radius; x < width; x++) {
		sum += x + radius < width ? from[x + radius] : 0;
		if (x >= 0)
			to[x] = mean(sum, share);
		sum -= x >= radius ? from[x - radius] : 0;
	}
}

static void add_row(
	uint32_t *restrict sums, const uint8_t *restrict row, size_t width, uint32_t times)
{
	for (size_t x = 0; x < width; x++)
		sums[x] += row[x] * times;
}

static void filter_down(uint8_t *restrict to, const uint8_t *restrict from, size_t width,
	int32_t height, int32_t radius, uint32_t *restrict sums)
{
	uint32_t share = share_of(radius);
	memset(sums, 0, width * sizeof(*sums));
	for (int32_t y = -radius; y < height; y++) {
		if (y + radius < height)
			add_row(sums, from + (size_t)(y + radius) * width, width, 1);
		for (size_t x = 0; y >= 0 && x < width; x++)
			to[(size_t)y * width + x] = mean(sums[x], share);
		if (y >= radius)
			add_row(sums, from + (size_t)(y - radius) * width, width, UINT32_MAX);
	}
}

/* What the filters get wrong at the edge of the copy spreads no further than their reach. */
bool blur_area(struct blur blur, const struct image *to, struct rect area, const struct image *from)
{
	struct rect all = rect_grow(area, blur_reach(blur));
	struct rect read = rect_intersect(all, image_bounds(from));
	size_t width = (size_t)rect_width(all), size = (size_t)rect_area(all);
	uint32_t *sums = calloc(1, width * sizeof(*sums) + 2 * size);
	if (!sums)
		return false;
	uint8_t *copy = (uint8_t *)(sums + width), *spare = copy + size;
	for (int32_t y = read.y0; y < read.y1; y++)
		memcpy(copy + (size_t)(y - all.y0) * width + (read.x0 - all.x0), image_at(from, read.x0, y),
			(size_t)rect_width(read));
	for (size_t i = 0; i < LENGTH(blur.radii) && blur.radii[i]; i++) {
		for (size_t row = 0; row < size; row += width)
			filter_across(spare + row, copy + row, rect_width(all), blur.radii[i]);
		filter_down(copy, spare, width, rect_height(all), blur.radii[i], sums);
	}
	for (int32_t y = area.y0; y < area.y1; y++)
		memcpy(image_at(to, area.x0, y), copy + (size_t)(y - all.y0) * width + (area.x0 - all.x0),
			(size_t)rect_width(area));
	free(sums);
	return true;
}
