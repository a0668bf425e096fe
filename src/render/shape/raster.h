/* Drawing into a clipped image. Nothing here allocates, and clipping never moves a pixel. */
#pragma once

#include "render/pixel/image.h"

/* Where drawing lands: the point x, y is the image's pixel x + dx, y + dy. */
struct canvas {
	const struct image *image;
	int32_t dx, dy;
	struct rect clip; /* in drawing coordinates; maps to inside the image, and may be empty */
};

static inline struct canvas canvas_of(const struct image *image)
{
	return (struct canvas){image, 0, 0, image_bounds(image)};
}

struct paint {
	uint32_t color; /* premultiplied, or with BLITD_STYLE_INDEX an index */
	uint8_t blend; /* enum blitd_blend */
	uint8_t style; /* enum blitd_style */
	uint8_t cap, join; /* enum blitd_cap and blitd_join */
	const struct gradient *gradient; /* unless NULL, it stands in for the colour */
};

void raster_fill(const struct canvas *canvas, struct rect area, const struct paint *paint);

/* The outline of `area`, `width` pixels thick and inside it. */
void raster_frame(
	const struct canvas *canvas, struct rect area, int32_t width, const struct paint *paint);

/* Splits the outline of raster_frame() into rectangles that do not overlap, and counts them. */
size_t raster_frame_sides(struct rect area, int32_t width, struct rect sides[static 4]);

/* Both ends are included, and lie within RECT_FAR. */
struct line {
	int32_t x0, y0, x1, y1;
};

/* The first step that lies `offset` or more along the shorter axis; past the end if none does. */
static inline int64_t line_step_reaching(int64_t offset, int64_t major, int64_t minor)
{
	if (offset <= 0)
		return 0;
	if (offset > minor)
		return major + 1;
	return ((2 * offset - 1) * major + 2 * minor - 1) / (2 * minor);
}

struct line_batch;

/* Returns the bounds of what it drew, or left in `lines` for later. That may be NULL. */
struct rect raster_line(const struct canvas *canvas, struct line line, const struct paint *paint,
	struct line_batch *lines);
