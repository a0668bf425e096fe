/*
 * Each row is a straight walk over the map. Its points are whole multiples of a step away from the
 * middle of the row, in integers, so no clip can change them.
 */
#include "render/image/floor.h"

#include "render/pixel/blend.h"
#include "render/pixel/format.h"
#include "render/shape/span.h"
#include "util/fixed.h"
#include "util/inline.h"

/* Points on the map are 40.24, which holds any within the reach. */
#define POINT_BITS 24
#define POINT_ONE (INT64_C(1) << POINT_BITS)

/* From a point to the first of its four pixels, with half a weight added for rounding. */
#define TO_CORNER (POINT_ONE / 512 - POINT_ONE / 2)

/* One coordinate along a row. */
struct walk {
	int64_t at, step;
};

/* A walk that is kept inside a picture's side, by wrapping. */
struct cursor {
	int64_t at, step, end;
	int32_t before, after; /* the pixels that stand in for those just outside */
};

struct rect floor_bounds(const struct floor_view *view)
{
	int32_t middle = view->width / 2;
	return (struct rect){MAX(middle - FLOOR_REACH, 0), view->horizon,
		MIN(middle + FLOOR_REACH, view->width), RECT_FAR};
}

bool floor_opaque(const struct floor *floor)
{
	if (floor->map && !image_opaque(floor->map))
		return false;
	if (floor->map && floor->wrap == BLITD_WRAP_BOTH)
		return true;
	return floor->beyond ? image_opaque(floor->beyond) : floor->background >= COLOR_ALPHA;
}

bool floor_project(const struct floor_view *view, int32_t x, int32_t y, struct floor_sight *sight)
{
	/* A bit of the sine and cosine is given up to make room. The results are 16.16. */
	int64_t east = (int64_t)x - view->x, south = (int64_t)y - view->y;
	int64_t depth = (east * (view->sin / 2) - south * (view->cos / 2)) >> 21;
	int64_t right = (east * (view->cos / 2) + south * (view->sin / 2)) >> 21;
	if (depth < NUMBER_ONE)
		return false;
	const int64_t half = COORD_ONE / 2;
	int64_t focus = view->focus, across = right * focus;
	*sight = (struct floor_sight){
		.x = (view->width + across / depth) * half + across % depth * half / depth,
		.y = (int64_t)view->horizon * COORD_ONE + view->altitude * focus * half / depth,
		.depth = depth,
		.scale = (int32_t)MIN((focus << 31) / depth, INT32_MAX),
	};
	return true;
}

/* The walks that start at the pixel x, y. */
static void walks_from(const struct floor_view *view, int32_t x, int32_t y, struct walk walks[2])
{
	int64_t below = ((int64_t)y - view->horizon) * 2 + 1; /* in half pixels, like `right` */
	int64_t divisor = below << (16 + 30 - POINT_BITS - 1);
	int64_t du = (int64_t)view->altitude * view->cos / divisor;
	int64_t dv = (int64_t)view->altitude * view->sin / divisor;
	int64_t right = (int64_t)x * 2 + 1 - view->width;
	const int64_t unit = POINT_ONE / COORD_ONE;
	walks[0] = (struct walk){view->x * unit + ((du * right + dv * view->focus) >> 1), du};
	walks[1] = (struct walk){view->y * unit + ((dv * right - du * view->focus) >> 1), dv};
}

/* How many of `count` steps, from the first, stay below `limit`. The step is not negative. */
static int32_t steps_below(struct walk walk, int64_t limit, int32_t count)
{
	if (walk.at >= limit)
		return 0;
	if (walk.at + walk.step * (count - 1) < limit)
		return count;
	return (int32_t)((limit - walk.at + walk.step - 1) / walk.step);
}

/* Narrows `first` up to `end` to the steps that fall on a side of so many pixels. */
static void keep_inside(struct walk walk, int32_t side, int32_t count, int32_t *first, int32_t *end)
{
	int64_t size = side * POINT_ONE;
	if (walk.step < 0)
		walk = (struct walk){size - 1 - walk.at, -walk.step};
	int32_t enters = steps_below(walk, 0, count), leaves = steps_below(walk, size, count);
	*first = MAX(*first, enters);
	*end = MIN(*end, leaves);
}

static int64_t wrapped(int64_t value, int64_t size)
{
	if (value <= -size || value >= size)
		value %= size;
	return value < 0 ? value + size : value;
}

static struct cursor cursor_on(struct walk walk, int32_t skip, int32_t side, bool wraps)
{
	int64_t size = side * POINT_ONE;
	return (struct cursor){wrapped(walk.at + walk.step * skip, size), wrapped(walk.step, size),
		size, wraps ? side - 1 : 0, wraps ? 0 : side - 1};
}

ALWAYS_INLINE void advance(struct cursor *cursor)
{
	int64_t next = cursor->at + cursor->step;
	cursor->at = next >= cursor->end ? next - cursor->end : next;
}

/* The two pixels that a cursor lies between, and the share of the second in 256ths. */
ALWAYS_INLINE uint32_t straddle(const struct cursor *cursor, int32_t *first, int32_t *second)
{
	int64_t corner = cursor->at + TO_CORNER;
	int32_t pixel = (int32_t)(corner >> POINT_BITS);
	*first = corner < 0 ? cursor->before : pixel;
	*second = corner + POINT_ONE >= cursor->end ? cursor->after : pixel + 1;
	return corner >> (POINT_BITS - 8) & 255;
}

enum reading {
	READ_OPAQUE,
	READ_ALPHA,
	READ_INDEX,
	READ_ANY
};

ALWAYS_INLINE uint32_t color_at(
	const struct image *image, int32_t x, int32_t y, enum reading reading)
{
	const uint8_t *row = image->data + (size_t)y * image->pitch;
	if (reading == READ_ANY)
		return image_widen(image, image_read(image, x, y));
	if (reading == READ_INDEX)
		return image->palette->colors[row[x]];
	return ((const uint32_t *)row)[x] | (reading == READ_OPAQUE ? COLOR_ALPHA : 0);
}

/* The image is a copy so that writing colours cannot alias it. `reading` is constant. */
ALWAYS_INLINE void gather(struct image image, struct cursor u, struct cursor v, int32_t count,
	uint32_t *colors, bool bilinear, enum reading reading)
{
	if (!bilinear) {
		for (int32_t i = 0; i < count; i++, advance(&u), advance(&v))
			colors[i] = color_at(
				&image, (int32_t)(u.at >> POINT_BITS), (int32_t)(v.at >> POINT_BITS), reading);
		return;
	}
	uint32_t corners[3][SPAN_CHUNK], across[SPAN_CHUNK], down[SPAN_CHUNK];
	for (int32_t i = 0; i < count; i++, advance(&u), advance(&v)) {
		int32_t left, right, top, bottom;
		across[i] = straddle(&u, &left, &right);
		down[i] = straddle(&v, &top, &bottom);
		colors[i] = color_at(&image, left, top, reading);
		corners[0][i] = color_at(&image, left, bottom, reading);
		corners[1][i] = color_at(&image, right, top, reading);
		corners[2][i] = color_at(&image, right, bottom, reading);
	}
	kernels.lerp(colors, corners[0], down, count);
	kernels.lerp(corners[1], corners[2], down, count);
	kernels.lerp(colors, corners[1], across, count);
}

/* Works out the colours of the steps `first` up to `end`. */
static void sample_ground(const struct floor *floor, bool on_map, const struct walk walks[2],
	int32_t first, int32_t end, uint32_t *colors)
{
	const struct image *image = on_map ? floor->map : floor->beyond;
	if (!image || first >= end) {
		for (int32_t i = first; i < end; i++)
			colors[i] = floor->background;
		return;
	}
	uint8_t wrap = on_map ? floor->wrap : BLITD_WRAP_BOTH;
	struct cursor u = cursor_on(walks[0], first, image->width, wrap & BLITD_WRAP_X);
	struct cursor v = cursor_on(walks[1], first, image->height, wrap & BLITD_WRAP_Y);
	bool bilinear = floor->filter == BLITD_FILTER_BILINEAR;
	if (image->format == FORMAT(XRGB8888))
		gather(*image, u, v, end - first, colors + first, bilinear, READ_OPAQUE);
	else if (image->format == FORMAT(ARGB8888))
		gather(*image, u, v, end - first, colors + first, bilinear, READ_ALPHA);
	else if (image->format == FORMAT(C8))
		gather(*image, u, v, end - first, colors + first, bilinear, READ_INDEX);
	else
		gather(*image, u, v, end - first, colors + first, bilinear, READ_ANY);
}

static void sample_row(
	const struct floor *floor, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	struct walk walks[2];
	walks_from(&floor->view, x, y, walks);
	int32_t first = 0, end = floor->map ? count : 0;
	if (floor->map && !(floor->wrap & BLITD_WRAP_X))
		keep_inside(walks[0], floor->map->width, count, &first, &end);
	if (floor->map && !(floor->wrap & BLITD_WRAP_Y))
		keep_inside(walks[1], floor->map->height, count, &first, &end);
	end = MAX(first, end);
	sample_ground(floor, false, walks, 0, first, colors);
	sample_ground(floor, true, walks, first, end, colors);
	sample_ground(floor, false, walks, end, count, colors);
}

void raster_floor(const struct canvas *canvas, const struct floor *floor, uint8_t opacity)
{
	struct rect area = rect_intersect(floor_bounds(&floor->view), canvas->clip);
	bool direct = opacity == 255 && floor_opaque(floor) && format_native(canvas->image->format);
	_Alignas(64) uint32_t colors[SPAN_CHUNK];
	const struct image strip = {
		(uint8_t *)colors, sizeof(colors), SPAN_CHUNK, 1, FORMAT(ARGB8888), NULL};

	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < area.x1; x += SPAN_CHUNK) {
			struct rect to =
				rect_at(x + canvas->dx, y + canvas->dy, MIN(area.x1 - x, SPAN_CHUNK), 1);
			sample_row(floor, x, y, rect_width(to),
				direct ? (uint32_t *)image_at(canvas->image, to.x0, to.y0) : colors);
			if (!direct)
				blend_image(canvas->image, to, &strip, 0, 0, BLITD_BLEND_OVER, opacity);
		}
	}
}
