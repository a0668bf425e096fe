/*
 * Exact coverage from FreeType, for outlines that do not overlap themselves. FreeType adds up
 * signed areas, so two edges in one pixel would count twice or cancel: such shapes go through
 * path_mask.h.
 */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include "render/path/path_geometry.h"

/* Enough for both edges of the largest smooth ring. */
#define OUTLINE_POINTS 2400
#define OUTLINE_CONTOURS 2

/* It counts from the corner of its bounds, since a span has only 16 bits for x. */
struct outline {
	struct rect bounds;
	FT_Outline shape;
	FT_Vector points[OUTLINE_POINTS];
	char tags[OUTLINE_POINTS];
	short contours[OUTLINE_CONTOURS];
};

/* Returns false if nothing in `bounds` shows on the canvas, or they are past the limit. */
bool outline_init(struct outline *outline, const struct canvas *canvas, struct rect bounds);

void outline_point(struct outline *outline, struct position point);

/* A line to the start of a clockwise piece of an ellipse, then that piece: a turn at most. */
void outline_arc(struct outline *outline, struct position centre, int64_t radius_x,
	int64_t radius_y, int64_t from, int64_t sweep);

void outline_end_contour(struct outline *outline);

/* The contour that follows is a hole in the one before. */
void outline_begin_hole(struct outline *outline);

/* The whole contour of a stroked line. */
void outline_line(
	struct outline *outline, struct position from, struct position to, int64_t width, uint8_t cap);

/* Returns the bounds of what it drew. */
struct rect outline_fill(
	struct outline *outline, const struct canvas *canvas, const struct paint *paint);
