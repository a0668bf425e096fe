#include "render/path/path_mask.h"

#include "render/path/path.h"
#include "render/path/path_workspace.h"
#include "render/shape/span.h"

#define SMOOTH_SIDE (1 << SMOOTH_SHIFT)
#define PIXELS_IN_WORD (64 / SMOOTH_SIDE)

void mask_set(struct mask *mask, int32_t row, int32_t first, int32_t end)
{
	if (first >= end)
		return;

	uint64_t *words = mask->workspace->samples + (size_t)row * mask->stride;
	int32_t word = first >> 6, last = (end - 1) >> 6, y = row >> mask->shift;
	uint64_t bits = UINT64_MAX << (first & 63);

	mask->used[y].first = MIN(mask->used[y].first, word);
	mask->used[y].end = MAX(mask->used[y].end, last + 1);
	for (; word < last; word++, bits = UINT64_MAX)
		words[word] |= bits;
	words[last] |= bits & UINT64_MAX >> (-end & 63);
}

/* The row of pixels being painted. */
struct row {
	const struct canvas *canvas;
	const struct paint *paint;
	int32_t y;
	struct rect drawn;
};

static void paint_run(struct row *row, int32_t x0, int32_t x1, const uint8_t *coverage)
{
	if (coverage)
		span_cover(row->canvas, row->paint, row->y, x0, x1, coverage);
	else
		span_fill(row->canvas, row->paint, row->y, x0, x1);
	row->drawn = rect_union(row->drawn, (struct rect){x0, row->y, x1, row->y + 1});
}

/* Each of these two paints `count` words, the first at x, and clears them. */

static void paint_hard(struct row *row, uint64_t *words, int32_t count, int32_t x)
{
	bool inside = false;
	int32_t start = 0;

	for (int32_t i = 0; i < count; i++, x += 64) {
		for (uint64_t turns = words[i] ^ (words[i] << 1 | inside); turns; turns &= turns - 1) {
			int32_t at = x + __builtin_ctzll(turns);
			if (inside)
				paint_run(row, start, at, NULL);
			start = at;
			inside = !inside;
		}
		words[i] = 0;
	}
	if (inside)
		paint_run(row, start, x, NULL);
}

/* Counts and clears the samples of four pixels, giving 16 bits to each. */
static uint64_t take_counts(uint64_t *words, size_t stride)
{
	uint64_t any = 0, bytes = 0;

	for (size_t i = 0; i < SMOOTH_SIDE; i++)
		any |= words[i * stride];
	for (size_t i = 0; any && i < SMOOTH_SIDE; i++) {
		uint64_t bits = words[i * stride];
		words[i * stride] = 0;
		bits -= bits >> 1 & 0x5555555555555555;
		bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
		bytes += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
	}
	return (bytes & 0x00ff00ff00ff00ff) + (bytes >> 8 & 0x00ff00ff00ff00ff);
}

static void paint_smooth(struct row *row, uint64_t *words, size_t stride, int32_t count, int32_t x)
{
	uint8_t coverage[MASK_COLUMNS / SMOOTH_SIDE];
	int32_t width = 0;

	for (int32_t i = 0; i < count; i++) {
		uint64_t counts = take_counts(words + i, stride);
		for (int pixel = 0; pixel < PIXELS_IN_WORD; pixel++, counts >>= 16)
			coverage[width++] = (uint8_t)MIN(counts & 0xffff, 255);
	}
	for (int32_t start = 0, end = 0; start < width; start = end) {
		bool partial = coverage[start] % 255;
		while (end < width && (partial ? coverage[end] % 255 : coverage[end] == coverage[start]))
			end++;
		if (coverage[start])
			paint_run(row, x + start, x + end, partial ? coverage + start : NULL);
	}
}

static void paint_strip(const struct mask *mask, struct row *row)
{
	for (int32_t y = 0; y < rect_height(mask->area); y++) {
		int32_t first = mask->used[y].first, count = mask->used[y].end - first;
		if (count <= 0)
			continue;

		uint64_t *words =
			mask->workspace->samples + ((size_t)y << mask->shift) * mask->stride + first;
		int32_t x = mask->area.x0 + (first * 64 >> mask->shift);
		row->y = mask->area.y0 + y;
		if (mask->shift)
			paint_smooth(row, words, mask->stride, count, x);
		else
			paint_hard(row, words, count, x);
	}
}

/* Makes the mask the largest strip that fits in the top left of `area`. */
static void begin_strip(struct mask *mask, struct rect area)
{
	int32_t width = MIN(rect_width(area), MASK_COLUMNS >> mask->shift);
	mask->columns = width << mask->shift;
	mask->stride = (mask->columns + 63) / 64;

	int32_t height =
		MIN(rect_height(area), MIN(MASK_WORDS / mask->stride, MASK_ROWS) >> mask->shift);
	mask->rows = height << mask->shift;
	mask->area = area = rect_at(area.x0, area.y0, width, height);
	mask->low = (struct position){(int64_t)area.x0 * COORD_ONE, (int64_t)area.y0 * COORD_ONE};
	mask->high = (struct position){(int64_t)area.x1 * COORD_ONE, (int64_t)area.y1 * COORD_ONE};
	for (int32_t y = 0; y < height; y++) {
		mask->used[y].first = mask->stride;
		mask->used[y].end = 0;
	}
}

struct rect mask_draw(const struct canvas *canvas, struct rect bounds, mask_tracer *trace,
	const void *shape, const struct paint *paint)
{
	struct rect area = rect_intersect(bounds, canvas->clip);
	struct row row = {canvas, paint};
	struct mask mask;

	if (rect_empty(area) || (paint_is_smooth(paint) && !raster_smooth_fits(bounds)))
		return row.drawn;
	mask.shift = paint_is_smooth(paint) ? SMOOTH_SHIFT : 0;
	mask.workspace = workspace_get();
	for (; area.x0 < area.x1; area.x0 += MASK_COLUMNS >> mask.shift) {
		for (struct rect rest = area; rest.y0 < rest.y1; rest.y0 = mask.area.y1) {
			begin_strip(&mask, rest);
			trace(&mask, shape, paint);
			paint_strip(&mask, &row);
		}
	}
	return row.drawn;
}
