/* Gouraud shading: each channel is a plane through its values at three corners. */
#include <stdlib.h>

#include "render/pixel/kernels.h"
#include "render/shape/gradient.h"
#include "util/fixed.h"

#define STEEPEST 0x1p62

/*
 * The operands would need more than 64 bits as integers. One division rounds alike on every
 * processor, and the multiplication is exact.
 */
static uint64_t slope(int64_t rise, double area)
{
	if (area == 0)
		return 0;
	double exact = (double)rise / area * (double)(INT64_C(1) << SHADE_BITS);
	return (uint64_t)(int64_t)CLAMP(exact, -STEEPEST, STEEPEST);
}

/* The products may wrap, which does no harm if their difference fits. If not, rough will do. */
static double cross(int64_t bx, int64_t by, int64_t cx, int64_t cy)
{
	int64_t rough = (bx / 4) * (cy / 4) - (by / 4) * (cx / 4);
	if (llabs(rough) >> 58)
		return 16 * (double)rough;
	return (double)(int64_t)((uint64_t)bx * (uint64_t)cy - (uint64_t)by * (uint64_t)cx);
}

void gradient_init_shaded(
	struct gradient *gradient, const struct triangle *triangle, const uint32_t colors[static 3])
{
	struct corner a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
	int64_t bx = (int64_t)b.x - a.x, by = (int64_t)b.y - a.y;
	int64_t cx = (int64_t)c.x - a.x, cy = (int64_t)c.y - a.y;
	double area = cross(bx, by, cx, cy);

	gradient->shaded = true;
	for (int i = 0; i < 4; i++) {
		int64_t level = colors[0] >> 8 * i & 0xff;
		int64_t to_b = (colors[1] >> 8 * i & 0xff) - level,
				to_c = (colors[2] >> 8 * i & 0xff) - level;
		uint64_t across = slope(to_b * cy - to_c * by, area);
		uint64_t down = slope(to_c * bx - to_b * cx, area);
		gradient->planes[i] = (struct plane){
			.origin = ((uint64_t)(2 * level + 1) << (SHADE_BITS - 1)) +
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
void shaded_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	struct shading shading;
	for (size_t i = 0; i < LENGTH(gradient->planes); i++) {
		shading.values[i] = plane_at(&gradient->planes[i], x, y);
		shading.steps[i] = gradient->planes[i].step_x;
	}
	kernels.shade(colors, &shading, count);
}
