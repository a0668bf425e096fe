/* Lines, polylines and polygons. */
#include "render/path/path.h"

#include <stdlib.h>

#include "render/path/outline.h"
#include "render/path/stroke.h"

static int64_t width_of(const struct path *path)
{
	return path->stroke ? path->stroke : COORD_ONE;
}

static int64_t reach_of(const struct path *path, const struct paint *paint)
{
	if (path->stroke == 0 && path->closed)
		return 0;
	if (path->stroke == 0 && !paint_is_smooth(paint))
		return COORD_ONE;
	return stroke_reach(width_of(path), paint, true, path->count > 2);
}

static bool same_position(struct position a, struct position b)
{
	return a.x == b.x && a.y == b.y;
}

/* The points differ. */
static struct heading heading_between(struct position from, struct position to)
{
	int64_t dx = to.x - from.x, dy = to.y - from.y;

	/* Scaled to 31 bits, a short segment has as true a heading as a long one. */
	int shift = __builtin_clzll((uint64_t)(llabs(dx) | llabs(dy))) - 32;
	dx = dx * (INT64_C(1) << shift) / 2;
	dy = dy * (INT64_C(1) << shift) / 2;
	int64_t length = square_root((uint64_t)(dx * dx) + (uint64_t)(dy * dy));
	return (struct heading){dx * TRIG_ONE / length, dy * TRIG_ONE / length};
}

/* Where a closed path arrives at its first point from; that point itself if it has no other. */
static struct position last_corner(const struct path *path)
{
	size_t i = path->count - 1;
	while (i > 0 && same_position(position_at(path->points, i), position_at(path->points, 0)))
		i--;
	return position_at(path->points, i);
}

/* The subpath that starts at this point. */
static struct path subpath_at(const struct path *path, size_t first)
{
	if (!path->marks)
		return *path;
	size_t last = first;
	while (!(path->marks[last] & POINT_LAST))
		last++;
	return (struct path){path->points + 2 * first, last + 1 - first,
		path->closed || path->marks[last] & POINT_CLOSES, path->stroke, path->marks + first};
}

static void trace_subpath(struct mask *mask, const struct path *path, const struct paint *paint)
{
	const struct nib nib = nib_of(mask, width_of(path), paint);
	int64_t reach = reach_of(path, paint);
	struct position at = position_at(path->points, 0);
	struct position before = path->closed ? last_corner(path) : at;
	bool in_curve = false; /* of `at` */

	for (size_t i = 1; i < path->count + path->closed; i++) {
		struct position next = position_at(path->points, i < path->count ? i : 0);
		bool next_in_curve = path->marks && i < path->count && path->marks[i] & POINT_IN_CURVE;
		if (same_position(at, next)) {
			in_curve &= next_in_curve;
			continue;
		}
		if (!mask_misses(mask, at, next, reach)) {
			struct heading along = heading_between(at, next);
			if (same_position(before, at))
				stroke_cap(&nib, at, heading_back(along));
			else if (!mask_misses(mask, at, at, reach))
				(in_curve ? stroke_bend : stroke_join)(
					&nib, at, heading_between(before, at), along);
			stroke_segment(&nib, at, next, along);
		}
		before = at;
		at = next;
		in_curve = next_in_curve;
	}
	if (same_position(before, at)) {
		/* A path that goes nowhere is its two caps. */
		stroke_cap(&nib, at, (struct heading){TRIG_ONE, 0});
		stroke_cap(&nib, at, (struct heading){-TRIG_ONE, 0});
	} else if (!path->closed) {
		stroke_cap(&nib, at, heading_between(before, at));
	}
}

static void trace_stroke(struct mask *mask, const void *shape, const struct paint *paint)
{
	const struct path *path = shape;
	for (size_t first = 0; first < path->count;) {
		struct path subpath = subpath_at(path, first);
		trace_subpath(mask, &subpath, paint);
		first += subpath.count;
	}
}

static void trace_thin(struct mask *mask, const void *shape, const struct paint *paint)
{
	const struct path *path = shape;

	for (size_t i = 0, before = 0; i < path->count; before = i++) {
		struct position from = position_at(path->points, before), to = position_at(path->points, i);
		if (!mask_misses(mask, from, to, COORD_ONE))
			stroke_thin(mask, from, to);
	}
}

static void trace_filled(struct mask *mask, const void *shape, const struct paint *paint)
{
	mask_polygon(mask, shape, paint->style & BLITD_STYLE_EVEN_ODD);
}

struct rect raster_path_bounds(const struct path *path, const struct paint *paint)
{
	if (path->count == 0 || path->stroke < 0)
		return (struct rect){0};
	return pixels_around(path->points, path->count, reach_of(path, paint));
}

struct rect raster_path(
	const struct canvas *canvas, const struct path *path, const struct paint *paint)
{
	mask_tracer *trace = trace_stroke;

	if (path->stroke == 0 && path->closed)
		trace = trace_filled;
	else if (path->stroke == 0 && !paint_is_smooth(paint))
		trace = trace_thin;
	return mask_draw(canvas, raster_path_bounds(path, paint), trace, path, paint);
}

static int64_t subpath_cost(const struct path *path, const struct paint *paint, struct rect area)
{
	const int64_t samples_per_pixel_filled = 16;
	int shift = paint_is_smooth(paint) ? SMOOTH_SHIFT : 0;
	int64_t width = path->stroke == 0 && path->closed ? 0 : width_of(path);
	int64_t half = (width + 1) / 2, thickness = (width + COORD_ONE - 1) / COORD_ONE;
	int64_t rows = 0, pixels = 0;

	for (size_t i = 1; i < path->count + path->closed; i++) {
		struct position a = position_at(path->points, i - 1);
		struct position b = position_at(path->points, i < path->count ? i : 0);
		struct rect box = rect_intersect(area,
			pixels_under(MIN(a.x, b.x) - half, MIN(a.y, b.y) - half, MAX(a.x, b.x) + half + 1,
				MAX(a.y, b.y) + half));
		if (rect_empty(box))
			continue;
		rows += rect_height(box);
		pixels += MIN(rect_area(box), thickness * (rect_width(box) + rect_height(box)));
	}
	return (rows << shift) * PATH_STEP_COST + (pixels << 2 * shift) / samples_per_pixel_filled;
}

int64_t raster_path_cost(const struct path *path, const struct paint *paint, struct rect area)
{
	int64_t cost = 0;
	for (size_t first = 0; first < path->count;) {
		struct path subpath = subpath_at(path, first);
		cost += subpath_cost(&subpath, paint, area);
		first += subpath.count;
	}
	return cost;
}

static struct path path_of_line(const struct stroked_line *line, int32_t ends[static 4])
{
	ends[0] = line->x0;
	ends[1] = line->y0;
	ends[2] = line->x1;
	ends[3] = line->y1;
	return (struct path){ends, 2, false, line->width ? line->width : COORD_ONE};
}

struct rect raster_stroked_line_bounds(const struct stroked_line *line, const struct paint *paint)
{
	int32_t ends[4];
	struct path path = path_of_line(line, ends);
	return raster_path_bounds(&path, paint);
}

struct rect raster_stroked_line(
	const struct canvas *canvas, const struct stroked_line *line, const struct paint *paint)
{
	int32_t ends[4];
	struct path path = path_of_line(line, ends);
	struct position from = position_at(ends, 0), to = position_at(ends, 1);
	struct outline outline;

	/* Rounded to FreeType's 64ths, the ends of a stubby line would turn it visibly. */
	if (!paint_is_smooth(paint) ||
		llabs(to.x - from.x) + llabs(to.y - from.y) < (int64_t)path.stroke + COORD_ONE)
		return raster_path(canvas, &path, paint);
	if (!outline_init(&outline, canvas, raster_path_bounds(&path, paint)))
		return (struct rect){0};
	outline_line(&outline, from, to, path.stroke, paint->cap);
	return outline_fill(&outline, canvas, paint);
}
