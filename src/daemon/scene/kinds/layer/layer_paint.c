#include <string.h>

#include "daemon/scene/kinds/layer/layer.h"
#include "render/image/blit.h"
#include "render/pixel/blend.h"

/* Pixels of a row that are gathered at a time. */
#define STRIP 256

/* Cells narrower than this are not worth a blit each. */
#define WIDE_CELL 8

/* Neighbouring texels of one cell. */
struct run {
	int32_t column, offset, count;
};

/* What all rows of a strip share: which texels to fetch, and which of those each pixel shows. */
struct plan {
	struct run runs[STRIP];
	int32_t run_count, texel_count;
	uint8_t picks[STRIP];
};

static void plan_strip(struct plan *plan, const struct layer_axis *axis, int32_t x, int32_t width)
{
	plan->run_count = plan->texel_count = 0;
	struct run *run = NULL;
	int64_t last = 0;
	for (int32_t i = 0; i < width; i++) {
		int64_t texel = scale_unit(x + i, axis->scale);
		if (run && texel == last + 1 && run->offset + run->count < axis->cell) {
			run->count++;
			plan->texel_count++;
		} else if (!run || texel != last) {
			int32_t wrapped = layer_wrap(axis, texel);
			run = &plan->runs[plan->run_count++];
			*run = (struct run){wrapped / axis->cell, wrapped % axis->cell, 1};
			plan->texel_count++;
		}
		plan->picks[i] = (uint8_t)(plan->texel_count - 1);
		last = texel;
	}
}

/* Reads a run of a cell's row `y`. */
static void fetch_run(const struct sampler *sampler, struct layer_cell cell, const struct run *run,
	int32_t y, uint32_t *colors)
{
	bool backwards = cell.flags & TILE_MIRRORED_X, transposed = cell.flags & TILE_TRANSPOSED;
	int32_t x = backwards ? rect_width(cell.crop) - 1 - run->offset : run->offset;
	if (cell.flags & TILE_MIRRORED_Y)
		y = rect_height(cell.crop) - 1 - y;
	uint64_t step = backwards ? -(uint64_t)SAMPLE_ONE : SAMPLE_ONE;
	struct sample_point start = {(uint64_t)(cell.crop.x0 + (transposed ? y : x)) << SAMPLE_BITS,
		(uint64_t)(cell.crop.y0 + (transposed ? x : y)) << SAMPLE_BITS};
	sample_colors(sampler, start,
		transposed ? (struct sample_point){0, step} : (struct sample_point){step, 0}, run->count,
		colors);
}

/* Returns whether any cell has a tile. */
static bool fetch_row(const struct layer_picture *picture, const struct sampler *sampler,
	const struct plan *plan, int32_t texel, uint32_t *colors)
{
	int32_t row = texel / picture->down.cell, offset = texel % picture->down.cell;
	bool any = false;
	for (const struct run *run = plan->runs; run < plan->runs + plan->run_count; run++) {
		struct layer_cell cell = layer_cell(picture, run->column, row);
		if (rect_empty(cell.crop)) {
			memset(colors, 0, (size_t)run->count * sizeof(*colors));
		} else {
			fetch_run(sampler, cell, run, offset, colors);
			any = true;
		}
		colors += run->count;
	}
	return any;
}

/* Each texel is read once, however much it is enlarged. */
static void paint_strip(const struct layer_picture *picture, const struct painting *painting,
	const struct sampler *sampler, int32_t x, int32_t width)
{
	const struct canvas *canvas = &painting->canvas;
	struct plan plan;
	plan_strip(&plan, &picture->across, x, width);
	_Alignas(64) uint32_t colors[STRIP];
	const struct image strip = {
		(uint8_t *)colors, sizeof(colors), width, 1, FORMAT(ARGB8888), NULL};

	int64_t fetched = INT64_MIN;
	bool any = false;
	for (int32_t y = canvas->clip.y0; y < canvas->clip.y1; y++) {
		int64_t texel = scale_unit(y, picture->down.scale);
		if (texel != fetched) {
			fetched = texel;
			any = fetch_row(picture, sampler, &plan, layer_wrap(&picture->down, texel), colors);
			/* No pick lies to the right of its pixel, so the row can be spread where it is. */
			for (int32_t i = width - 1; any && plan.picks[i] != i; i--)
				colors[i] = colors[plan.picks[i]];
		}
		if (any)
			blend_image(canvas->image, rect_at(x + canvas->dx, y + canvas->dy, width, 1), &strip, 0,
				0, BLITD_BLEND_OVER, painting->opacity);
	}
}

static void paint_strips(const struct layer_picture *picture, const struct painting *painting)
{
	struct sampler sampler;
	sampler_init(&sampler, picture->sheet, image_bounds(picture->sheet), BLITD_FILTER_NEAREST,
		picture->keying, picture->key);
	struct rect clip = painting->canvas.clip;
	for (int32_t x = clip.x0; x < clip.x1; x += STRIP)
		paint_strip(picture, painting, &sampler, x, MIN(clip.x1 - x, STRIP));
}

static void paint_cells(const struct layer_picture *picture, const struct painting *painting)
{
	struct rect clip = painting->canvas.clip;
	struct blit blit = {.source = picture->sheet, .opacity = painting->opacity};
	int32_t width = picture->across.cell, height = picture->down.cell;
	int32_t left = clip.x0 - layer_wrap(&picture->across, clip.x0) % width;
	int32_t top = clip.y0 - layer_wrap(&picture->down, clip.y0) % height;
	for (blit.y = top; blit.y < clip.y1; blit.y += height) {
		int32_t row = layer_wrap(&picture->down, blit.y) / height;
		for (blit.x = left; blit.x < clip.x1; blit.x += width) {
			struct layer_cell cell =
				layer_cell(picture, layer_wrap(&picture->across, blit.x) / width, row);
			if (cell.flags & TILE_TRANSPOSED) {
				struct painting part = *painting;
				part.canvas.clip = rect_intersect(clip, rect_at(blit.x, blit.y, width, height));
				paint_strips(picture, &part);
				continue;
			}
			blit.crop = cell.crop;
			blit.mirror = (cell.flags & TILE_MIRRORED_X ? BLITD_MIRROR_X : 0) |
				(cell.flags & TILE_MIRRORED_Y ? BLITD_MIRROR_Y : 0);
			raster_blit(&painting->canvas, &blit);
		}
	}
}

void layer_picture_paint(const struct layer_picture *picture, const struct painting *painting)
{
	if (picture->across.scale == NUMBER_ONE && picture->down.scale == NUMBER_ONE &&
		!picture->keying && picture->across.cell >= WIDE_CELL)
		paint_cells(picture, painting);
	else
		paint_strips(picture, painting);
}
