/*
 * A map seen in perspective, as a floor. A pixel whose centre is `right` of the middle of the view
 * and `below` the horizon shows the point that is `focus` × `altitude` / `below` ahead of the
 * camera and `right` × `altitude` / `below` to its right.
 */
#pragma once

#include "render/shape/raster.h"

/* The longest focus, and how far from the middle of the view anything is drawn, in pixels. */
#define FLOOR_REACH (1 << 20)

struct floor_view {
	int32_t x, y; /* of the camera on the map, in 24.8 */
	int32_t sin, cos; /* of its angle clockwise from up the map, in 2.30 */
	int32_t altitude; /* 16.16, and not negative */
	int32_t focus; /* in half pixels, from 0 to twice the reach */
	int32_t width; /* of the view, which starts at x = 0 */
	int32_t horizon; /* the first row of the floor, within RECT_FAR */
};

struct floor {
	struct floor_view view;
	const struct image *map; /* may be NULL */
	const struct image *beyond; /* repeats outside the map; if NULL, `background` lies there */
	uint32_t background; /* premultiplied */
	uint8_t wrap; /* enum blitd_wrap */
	uint8_t filter; /* enum blitd_filter */
};

/* Blends it over the canvas. */
void raster_floor(const struct canvas *canvas, const struct floor *floor, uint8_t opacity);

struct rect floor_bounds(const struct floor_view *view);

/* Whether, at full opacity, it hides all that is under its bounds. */
bool floor_opaque(const struct floor *floor);

/* Where a point of the map appears. */
struct floor_sight {
	int64_t x, y; /* 24.8 */
	int64_t depth; /* how far ahead of the camera it is: 16.16, from 1 to less than 2²⁵ */
	int32_t scale; /* pixels for each pixel of the map there, in 16.16 */
};

/* x and y are 24.8. Returns false if the point is less than a pixel ahead of the camera. */
bool floor_project(const struct floor_view *view, int32_t x, int32_t y, struct floor_sight *sight);
