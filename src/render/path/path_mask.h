/*
 * A strip of one-bit samples, in which the pieces of a shape unite before a pixel is painted. A
 * hard shape has one sample, at the pixel's centre, and a smooth one 16 × 16. A sample on an edge
 * belongs to what lies right of it or below. Every test is exact, so pieces that share an edge
 * leave no seam, and where a strip begins changes nothing.
 */
#pragma once

#include "render/path/path_geometry.h"

#define SMOOTH_SHIFT 4
#define MASK_WORDS (1 << 17)
#define MASK_ROWS 1024
#define MASK_COLUMNS (1 << 15)

struct mask {
	struct workspace *workspace;
	int shift; /* a pixel is 1 << shift samples each way */
	struct rect area; /* in pixels */
	struct position low, high; /* the corners of `area` */
	int32_t columns, rows, stride; /* samples, samples and words */
	struct {
		int32_t first, end;
	} used[MASK_ROWS]; /* the words with samples set, for each row of pixels */
};

/* Sets the samples of a shape. It is called for each strip, and should skip what lies outside. */
typedef void mask_tracer(struct mask *mask, const void *shape, const struct paint *paint);

/* Paints what is traced inside `bounds`, and returns the bounds of that. */
struct rect mask_draw(const struct canvas *canvas, struct rect bounds, mask_tracer *trace,
	const void *shape, const struct paint *paint);

/* Whether the box between two points, grown by `reach`, lies outside the strip. */
static inline bool mask_misses(
	const struct mask *mask, struct position a, struct position b, int64_t reach)
{
	return MAX(a.y, b.y) + reach < mask->low.y || MIN(a.y, b.y) - reach > mask->high.y ||
		MAX(a.x, b.x) + reach < mask->low.x || MIN(a.x, b.x) - reach > mask->high.x;
}

/* The first sample at or after a coordinate, or the strip's nearer end. */

static inline int32_t mask_sample(const struct mask *mask, int64_t offset, int32_t count)
{
	int64_t sample = (offset + (COORD_ONE / 2 >> mask->shift) - 1) >> (8 - mask->shift);
	return (int32_t)CLAMP(sample, 0, count);
}

static inline int32_t mask_column(const struct mask *mask, int64_t x)
{
	return mask_sample(mask, x - mask->low.x, mask->columns);
}

static inline int32_t mask_row(const struct mask *mask, int64_t y)
{
	return mask_sample(mask, y - mask->low.y, mask->rows);
}

/* The coordinate of a row of samples. */
static inline int64_t mask_y(const struct mask *mask, int32_t row)
{
	return mask->low.y + (int64_t)(2 * row + 1) * (COORD_ONE / 2 >> mask->shift);
}

/* Sets the samples from `first` up to `end`, which lie in the strip. */
void mask_set(struct mask *mask, int32_t row, int32_t first, int32_t end);

/* The points at least `inner` from the centre and less than `outer`, which is below 2^31. */
struct ring {
	struct position centre;
	int64_t inner, outer;
};

/* A convex polygon, or with a ring only what lies in both. */
void mask_convex(
	struct mask *mask, const struct position *corners, size_t count, const struct ring *ring);

void mask_ring(struct mask *mask, const struct ring *ring);

struct path;

/* Any polygon, or all the subpaths of a path together. */
void mask_polygon(struct mask *mask, const struct path *path, bool even_odd);

/* An edge on its way down the rows of a strip. It crosses this one at x - lack / height. */
struct edge {
	int64_t x, lack, height;
	int64_t step, step_lack;
	int32_t row, end;
	int32_t winding;
	int32_t next; /* in a list, by index + 1 */
};
