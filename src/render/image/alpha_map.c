#include "render/image/alpha_map.h"

#include <stdlib.h>

#include "render/pixel/blend.h"
#include "render/pixel/color.h"

/* A smaller area is blended sooner than it is cut into spans. */
#define LEAST_CUT 8192

static struct rect cells_under(struct rect area)
{
	return (struct rect){area.x0 / ALPHA_CELL, area.y0 / ALPHA_CELL, (area.x1 - 1) / ALPHA_CELL + 1,
		(area.y1 - 1) / ALPHA_CELL + 1};
}

/* Most mixed cells show it in their first row, so the rest is never fetched. */
static inline enum alpha_kind read_rows(
	const uint8_t *row, size_t pitch, int32_t width, int32_t height)
{
	uint32_t all = UINT32_MAX, any = 0;
	for (int32_t y = 0; y < height; y++, row += pitch) {
		for (int32_t x = 0; x < width; x++) {
			all &= ((const uint32_t *)row)[x];
			any |= ((const uint32_t *)row)[x];
		}
		if (any && all < COLOR_ALPHA)
			return ALPHA_MIXED;
	}
	return any ? ALPHA_SOLID : ALPHA_CLEAR;
}

static enum alpha_kind read_cell(const struct image *image, int32_t x, int32_t y)
{
	const uint8_t *start = image_at(image, x, y);
	int32_t height = MIN(image->height - y, ALPHA_CELL);
	/* With a constant width, a row is a few vector instructions. */
	return image->width - x >= ALPHA_CELL
		? read_rows(start, image->pitch, ALPHA_CELL, height)
		: read_rows(start, image->pitch, image->width - x, height);
}

void alpha_map_update(struct alpha_map *map, const struct image *image, struct rect area)
{
	struct rect cells = cells_under(area);
	for (int32_t y = cells.y0; y < cells.y1; y++) {
		uint8_t *kinds = map->kinds + (size_t)y * map->columns;
		for (int32_t x = cells.x0; x < cells.x1; x++) {
			map->pure -= kinds[x] != ALPHA_MIXED;
			kinds[x] = read_cell(image, x * ALPHA_CELL, y * ALPHA_CELL);
			map->pure += kinds[x] != ALPHA_MIXED;
		}
	}
}

size_t alpha_map_size(const struct image *image)
{
	return sizeof(struct alpha_map) + (size_t)rect_area(cells_under(image_bounds(image)));
}

struct alpha_map *alpha_map_create(const struct image *image)
{
	struct rect cells = cells_under(image_bounds(image));
	struct alpha_map *map = calloc(1, alpha_map_size(image));
	if (!map)
		return NULL;
	map->columns = (size_t)cells.x1;
	map->count = (size_t)rect_area(cells);
	return map;
}

enum alpha_kind alpha_map_kind(const struct alpha_map *map, struct rect area)
{
	struct rect cells = cells_under(area);
	unsigned common = ALPHA_CLEAR | ALPHA_SOLID;
	for (int32_t y = cells.y0; y < cells.y1 && common; y++)
		for (int32_t x = cells.x0; x < cells.x1; x++)
			common &= map->kinds[(size_t)y * map->columns + (size_t)x];
	return common;
}

struct job {
	const struct image *to, *from;
	int32_t dx, dy; /* from the source to the target */
	uint8_t opacity;
};

static void blend_span(const struct job *job, struct rect span, enum alpha_kind kind)
{
	if (kind == ALPHA_CLEAR)
		return;
	bool hides = kind == ALPHA_SOLID && job->opacity == 255;
	blend_image(job->to, rect_move(span, job->dx, job->dy), job->from, span.x0, span.y0,
		hides ? BLITD_BLEND_COPY : BLITD_BLEND_OVER, job->opacity);
}

/* `band` lies within one row of cells. */
static void blend_band(const struct job *job, struct rect band)
{
	const struct alpha_map *map = job->from->alpha_map;
	struct rect cells = cells_under(band), span = band;
	const uint8_t *kinds = map->kinds + (size_t)cells.y0 * map->columns;
	for (int32_t x = cells.x0; x < cells.x1; x++) {
		if (x + 1 < cells.x1 && kinds[x + 1] == kinds[x])
			continue;
		span.x1 = MIN((x + 1) * ALPHA_CELL, band.x1);
		blend_span(job, span, kinds[x]);
		span.x0 = span.x1;
	}
}

void alpha_map_over(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t opacity)
{
	struct job job = {to, from, area.x0 - x, area.y0 - y, opacity};
	struct rect source = rect_move(area, -job.dx, -job.dy);
	enum alpha_kind kind = alpha_map_kind(from->alpha_map, source);
	if (kind != ALPHA_MIXED || rect_area(source) < LEAST_CUT) {
		blend_span(&job, source, kind);
		return;
	}
	for (struct rect band = source; band.y0 < source.y1; band.y0 = band.y1) {
		band.y1 = MIN((band.y0 / ALPHA_CELL + 1) * ALPHA_CELL, source.y1);
		blend_band(&job, band);
	}
}
