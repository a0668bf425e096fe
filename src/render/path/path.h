/*
 * Smooth shapes, strokes, arcs and polygons. Coordinates are 24.8 and continuous: pixel x spans x
 * to x + 1. Each call touches a pixel at most once, and returns the bounds of what it drew.
 *
 * The bounds of a smooth shape must pass raster_smooth_fits(), or nothing is drawn. A path has at
 * most BLITD_MAX_POINTS points.
 */
#pragma once

#include "render/shape/shapes.h"
#include "util/fault.h"

/*
 * Must succeed before a path is drawn, by any of a pool of so many workers or else by one thread.
 * The memory is kept until the process ends. Returns false when there is none.
 */
bool raster_reserve_paths(int workers);

bool raster_smooth_fits(struct rect bounds);

/* The same, failing with BLITD_ERROR_LIMIT. */
bool raster_smooth_check(struct rect bounds, struct fault *fault);

struct rect raster_smooth_rounded_bounds(const struct rounded *shape);

/* A `stroke` of 0 fills it; a wider one lies inside it. */
struct rect raster_smooth_rounded(const struct canvas *canvas, const struct rounded *shape,
	int32_t stroke, const struct paint *paint);

/* `corners` is x and y of each. */
struct rect raster_smooth_triangle_bounds(const int32_t corners[static 6]);
struct rect raster_smooth_triangle(
	const struct canvas *canvas, const int32_t corners[static 6], const struct paint *paint);

/* The rest are hard or smooth, and take their caps, joins and fill rule, as the paint says. */

struct stroked_line {
	int32_t x0, y0, x1, y1;
	int32_t width; /* 0 means one pixel */
};

struct rect raster_stroked_line_bounds(const struct stroked_line *line, const struct paint *paint);
struct rect raster_stroked_line(
	const struct canvas *canvas, const struct stroked_line *line, const struct paint *paint);

enum point_marks {
	POINT_IN_CURVE = 1, /* it is no corner, and so takes no join */
	POINT_LAST = 2, /* of its subpath */
	POINT_CLOSES = 4, /* that subpath is closed, even if the path is not */
};

struct path {
	const int32_t *points; /* x and y of each */
	size_t count;
	bool closed;
	int32_t stroke; /* 0 fills a closed path, and draws an open one thin */
	const uint8_t *marks; /* an enum point_marks for each point; or NULL for one subpath */
};

struct rect raster_path_bounds(const struct path *path, const struct paint *paint);
struct rect raster_path(
	const struct canvas *canvas, const struct path *path, const struct paint *paint);

/* What it costs to follow an edge down one row of samples, in pixels filled. */
#define PATH_STEP_COST 32

/* About what its segments cost to trace inside `area`, in the same unit. */
int64_t raster_path_cost(const struct path *path, const struct paint *paint, struct rect area);

struct arc {
	int32_t x, y, radius;
	int32_t from, to; /* 16.16 degrees, clockwise from twelve o'clock */
	int32_t stroke; /* 0 fills a pie, and gives any other arc one pixel */
	bool pie;
};

struct rect raster_arc_bounds(const struct arc *arc, const struct paint *paint);
struct rect raster_arc(
	const struct canvas *canvas, const struct arc *arc, const struct paint *paint);
