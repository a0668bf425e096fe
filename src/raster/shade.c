/* Gouraud shading: each channel is a plane through its values at three corners. */
#include <stdlib.h>

#include "raster/gradient.h"
#include "util/fixed.h"

#define FRACTION 40
#define STEEPEST 0x1p62

/*
 * The operands would need more than 64 bits as integers. One division rounds alike on every
 * processor, and the multiplication is exact.
 */
static uint64_t slope(int64_t rise, int64_t area)
{
	double exact = (double)rise / (double)area * (double)(INT64_C(1) << FRACTION);
	return (uint64_t)(int64_t)CLAMP(exact, -STEEPEST, STEEPEST);
}

void gradient_init_shaded(
	struct gradient *gradient, const struct triangle *triangle, const uint32_t colors[static 3])
{
	struct corner a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
	int64_t bx = (int64_t)b.x - a.x, by = (int64_t)b.y - a.y;
	int64_t cx = (int64_t)c.x - a.x, cy = (int64_t)c.y - a.y;
	/* The area of the very largest is counted in coarser steps, so that it fits. */
	int64_t step = (llabs(bx) | llabs(by) | llabs(cx) | llabs(cy)) >> 31 ? 4 : 1;
	int64_t area = (bx / step) * (cy / step) - (by / step) * (cx / step);

	gradient->shaded = true;
	for (int i = 0; i < 4; i++) {
		int64_t level = colors[0] >> 8 * i & 0xff;
		int64_t to_b = (colors[1] >> 8 * i & 0xff) - level,
				to_c = (colors[2] >> 8 * i & 0xff) - level;
		uint64_t across = area ? slope((to_b * cy - to_c * by) / (step * step), area) : 0;
		uint64_t down = area ? slope((to_c * bx - to_b * cx) / (step * step), area) : 0;
		gradient->planes[i] = (struct plane){
			.origin = ((uint64_t)(2 * level + 1) << (FRACTION - 1)) +
				(uint64_t)(COORD_ONE / 2 - (int64_t)a.x) * across +
				(uint64_t)(COORD_ONE / 2 - (int64_t)a.y) * down,
			.step_x = across * COORD_ONE,
			.step_y = down * COORD_ONE,
		};
	}
}

static inline uint64_t plane_at(const struct plane *plane, int32_t x, int32_t y)
{
	return plane->origin + (uint64_t)x * plane->step_x + (uint64_t)y * plane->step_y;
}

/* A smooth edge reaches pixels whose centres are outside, where the planes go past the corners. */
static inline uint32_t level_of(uint64_t value, uint32_t most)
{
	int32_t level = (int32_t)((int64_t)value >> FRACTION);
	return (uint32_t)CLAMP(level, 0, (int32_t)most);
}

void shaded_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	const struct plane *planes = gradient->planes;
	uint64_t blue = plane_at(&planes[0], x, y), green = plane_at(&planes[1], x, y);
	uint64_t red = plane_at(&planes[2], x, y), alpha = plane_at(&planes[3], x, y);

	for (int32_t i = 0; i < count; i++) {
		uint32_t most = level_of(alpha, 255);
		colors[i] = most << 24 | level_of(red, most) << 16 | level_of(green, most) << 8 |
			level_of(blue, most);
		blue += planes[0].step_x;
		green += planes[1].step_x;
		red += planes[2].step_x;
		alpha += planes[3].step_x;
	}
}
