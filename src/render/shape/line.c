/*
 * Step i of a line lies floor((2 i minor + major) / (2 major)) along the shorter axis. That can be
 * solved for i, so the walk starts and ends at the clip, on the same pixels as the whole line.
 */
#include <stdlib.h>

#include "render/pixel/format.h"
#include "render/pixel/prefetch.h"
#include "render/shape/line_batch.h"
#include "render/shape/span.h"

#define BAND_ROWS 32

/* The visible part of a line, in pixels of the image. */
struct walk {
	int32_t x, y, count;
	int32_t major_x, major_y; /* every step moves by this */
	int32_t minor_x, minor_y; /* and by this too when `error` is not negative */
	int32_t error, gain, limit; /* `error` is the next step's remainder, less `limit` */
};

enum plot {
	PLOT_STORE32,
	PLOT_STORE16,
	PLOT_OVER,
};

/*
 * Takes a step. Returns all ones if it goes aside: a branch would be mispredicted on most slopes.
 */
ALWAYS_INLINE int32_t step_by(int32_t *error, int32_t gain, int32_t limit)
{
	int32_t straight = *error >> 31;
	*error = (*error + gain - limit) + (limit & straight);
	return ~straight;
}

ALWAYS_INLINE int32_t step(struct walk *walk)
{
	return step_by(&walk->error, walk->gain, walk->limit);
}

/* The same pixels, from the other end. */
static struct partial_line reversed(struct partial_line partial)
{
	int64_t steps = partial.count - 1,
			error = partial.error + partial.limit + (steps - 1) * partial.gain;
	partial.at += (ptrdiff_t)(steps * partial.major + error / partial.limit * partial.minor);
	partial.major = -partial.major;
	partial.minor = -partial.minor;
	partial.error = partial.gain - 1 - (int32_t)(error % partial.limit);
	return partial;
}

static struct partial_line partial_of(const struct image *image, struct walk walk, uint32_t pixel)
{
	const ptrdiff_t bytes = 4, pitch = (ptrdiff_t)image->pitch;
	struct partial_line partial = {walk.x * bytes + walk.y * pitch,
		walk.major_x * bytes + walk.major_y * pitch, walk.minor_x * bytes + walk.minor_y * pitch,
		walk.count, walk.error, walk.gain, walk.limit, pixel};
	return walk.minor_y < 0 ? reversed(partial) : partial;
}

/* Draws it as far as the row that starts at `end`. */
static struct partial_line draw_partial(struct partial_line partial, uint8_t *data, ptrdiff_t end)
{
	for (; partial.count > 0 && partial.at < end; partial.count--) {
		prefetch(data + partial.at, true);
		pixel_store(data + partial.at, 4, partial.pixel);
		partial.at +=
			partial.major + (partial.minor & step_by(&partial.error, partial.gain, partial.limit));
	}
	return partial;
}

void line_batch_flush(struct line_batch *lines, const struct image *image)
{
	const ptrdiff_t band = BAND_ROWS * (ptrdiff_t)image->pitch;
	for (ptrdiff_t end = band; lines->count; end += band) {
		size_t kept = 0;
		for (size_t i = 0; i < lines->count; i++) {
			lines->partials[kept] = draw_partial(lines->partials[i], image->data, end);
			kept += lines->partials[kept].count > 0;
		}
		lines->count = kept;
	}
}

/* Inlined, so that each way to plot gets its own loop. */
ALWAYS_INLINE void walk_with(
	enum plot plot, const struct image *image, struct walk walk, uint32_t value)
{
	const ptrdiff_t bytes = plot == PLOT_STORE16 ? 2 : 4, pitch = (ptrdiff_t)image->pitch;
	const ptrdiff_t major = walk.major_x * bytes + walk.major_y * pitch;
	const ptrdiff_t minor = walk.minor_x * bytes + walk.minor_y * pitch;
	uint8_t *first = image_at(image, walk.x, walk.y);

	for (ptrdiff_t at = 0; walk.count > 0; walk.count--, at += major + (minor & step(&walk))) {
		/* Stores miss the cache one after another, but this runs ahead of them. */
		prefetch(first + at, true);
		pixel_store(first + at, (size_t)bytes,
			plot == PLOT_OVER ? color_over(value, pixel_load(first + at, 4)) : value);
	}
}

static void walk_painting(const struct canvas *canvas, struct walk walk, const struct paint *paint)
{
	for (int32_t x = walk.x - canvas->dx, y = walk.y - canvas->dy; walk.count > 0; walk.count--) {
		span_block(canvas, paint, rect_at(x, y, 1, 1));
		int32_t aside = step(&walk);
		x += walk.major_x + (walk.minor_x & aside);
		y += walk.major_y + (walk.minor_y & aside);
	}
}

static void draw(const struct canvas *canvas, struct walk walk, const struct paint *paint,
	struct line_batch *lines)
{
	const struct wire_format *format = canvas->image->format;
	bool replaces = paint_replaces(paint);

	if (lines && replaces && format->bits == 32 && (lines->count || walk.count > BAND_ROWS)) {
		lines->partials[lines->count++] =
			partial_of(canvas->image, walk, format_pack(format, paint->color));
		if (lines->count == LINE_BATCH_SIZE)
			line_batch_flush(lines, canvas->image);
		return;
	}
	if (lines)
		line_batch_flush(lines, canvas->image);
	if (replaces && format->bits == 32)
		walk_with(PLOT_STORE32, canvas->image, walk, format_pack(format, paint->color));
	else if (replaces && format->bits == 16)
		walk_with(PLOT_STORE16, canvas->image, walk, format_pack(format, paint->color));
	else if (paint_plain(paint) && paint->blend == BLITD_BLEND_OVER && format_native(format))
		walk_with(PLOT_OVER, canvas->image, walk, paint->color);
	else
		walk_painting(canvas, walk, paint);
}

static struct rect transpose(struct rect r)
{
	return (struct rect){r.y0, r.x0, r.y1, r.x1};
}

struct rect raster_line(const struct canvas *canvas, struct line line, const struct paint *paint,
	struct line_batch *lines)
{
	/* Swap axes and ends until the line runs down y. */
	bool flat = abs(line.x1 - line.x0) > abs(line.y1 - line.y0);
	struct rect clip = flat ? transpose(canvas->clip) : canvas->clip;
	if (flat)
		line = (struct line){line.y0, line.x0, line.y1, line.x1};
	if (line.y0 > line.y1)
		line = (struct line){line.x1, line.y1, line.x0, line.y0};
	int64_t major = line.y1 - line.y0, minor = abs(line.x1 - line.x0);
	int32_t sign = line.x1 < line.x0 ? -1 : 1;

	int64_t enter = sign > 0 ? (int64_t)clip.x0 - line.x0 : (int64_t)line.x0 - clip.x1 + 1;
	int64_t leave = enter + clip.x1 - clip.x0;
	int64_t first = line_step_reaching(enter, major, minor),
			end = line_step_reaching(leave, major, minor);
	first = MAX(first, (int64_t)clip.y0 - line.y0);
	end = MIN(end, (int64_t)clip.y1 - line.y0);
	if (first >= end)
		return (struct rect){0};

	int64_t limit = MAX(2 * major, 1), start = 2 * first * minor + major;
	int32_t x = line.x0 + sign * (int32_t)(start / limit), y = line.y0 + (int32_t)first;
	int32_t last_x = line.x0 + sign * (int32_t)((2 * (end - 1) * minor + major) / limit);
	struct walk walk = {
		.x = (flat ? y : x) + canvas->dx,
		.y = (flat ? x : y) + canvas->dy,
		.count = (int32_t)(end - first),
		.major_x = flat,
		.major_y = !flat,
		.minor_x = flat ? 0 : sign,
		.minor_y = flat ? sign : 0,
		.error = (int32_t)(start % limit + 2 * minor - limit),
		.gain = (int32_t)(2 * minor),
		.limit = (int32_t)limit,
	};
	draw(canvas, walk, paint, lines);

	struct rect drawn = {MIN(x, last_x), y, MAX(x, last_x) + 1, y + walk.count};
	return flat ? transpose(drawn) : drawn;
}
