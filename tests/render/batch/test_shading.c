/* Gradients and shaded triangles against their formulas in floating point. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/path/path.h"
#include "render/pixel/simd.h"
#include "trial.h"

#define TRIALS 1000
#define WIDTH 300 /* more than is shaded at a time */
#define HEIGHT 8
#define TOLERANCE 0.6 /* of 255: rounding, and a tenth */

static struct image image;

static double channel(uint32_t straight, int shift)
{
	return color_premultiply(straight) >> shift & 0xff;
}

static double centre(int32_t pixel)
{
	return (pixel + 0.5) * COORD_ONE;
}

static void draw(const union primitive *p)
{
	struct canvas canvas = canvas_of(&image);
	memset(image.data, 0, image_size(&image));
	run(&canvas, p, 1, (struct job){0});
}

static double gradient_level(const struct primitive_gradient *gradient, double offset, int shift)
{
	const uint32_t *stop = gradient->words, *last = stop + 2 * ((size_t)gradient->stop_count - 1);
	while (stop < last && offset >= stop[2])
		stop += 2;
	if (stop == last || offset < stop[0])
		return channel(stop[1], shift);
	double weight = (offset - stop[0]) / (stop[2] - stop[0]);
	return channel(stop[1], shift) * (1 - weight) + channel(stop[3], shift) * weight;
}

static void check_gradient_pixel(const struct primitive_gradient *gradient, int32_t x, int32_t y)
{
	double dx = (double)gradient->x1 - gradient->x0, dy = (double)gradient->y1 - gradient->y0;
	double along = (centre(x) - gradient->x0) * dx + (centre(y) - gradient->y0) * dy;
	double offset = (dx == 0 && dy == 0 ? 2 : along / (dx * dx + dy * dy)) * NUMBER_ONE;

	/* Offsets have 16 bits, so a pixel right on a sharp step may fall on either side. */
	for (int shift = 0; shift < 32; shift += 8) {
		double level = pixel_at(&image, x, y) >> shift & 0xff, error = INFINITY;
		for (int slack = -1; slack <= 1; slack++)
			error = fmin(error, fabs(level - gradient_level(gradient, offset + slack, shift)));
		assert_true(error <= TOLERANCE);
	}
}

static void gradients_follow_their_formula(void **state)
{
	union primitive clear = {.clear = {HEADER(CLEAR, clear), {.blend = BLITD_BLEND_COPY}}};
	for (int i = 0; i < TRIALS; i++) {
		union primitive p = random_gradient(&clear);
		struct primitive_gradient *gradient = (void *)&p;
		gradient->x1 = one_in(8) ? gradient->x0 : random_value(10 * COORD_ONE);
		if (one_in(4))
			gradient->y1 = gradient->y0;
		draw(&p);
		for (int32_t x = 0; x < WIDTH; x++)
			check_gradient_pixel(gradient, x, x % HEIGHT);
	}
}

static double cross(double x0, double y0, double x1, double y1, double x, double y)
{
	return (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
}

/* Returns whether the pixel is inside. */
static bool check_shaded_pixel(const struct primitive_triangle *t, int32_t x, int32_t y)
{
	double area = cross(t->x0, t->y0, t->x1, t->y1, t->x2, t->y2);
	double second = cross(t->x2, t->y2, t->x0, t->y0, centre(x), centre(y)) / area;
	double third = cross(t->x0, t->y0, t->x1, t->y1, centre(x), centre(y)) / area;
	double first = 1 - second - third;
	if (area == 0 || fmin(first, fmin(second, third)) < 1e-9)
		return false;
	for (int shift = 0; shift < 32; shift += 8) {
		double level = first * channel(t->paint.color, shift) + second * channel(t->color1, shift) +
			third * channel(t->color2, shift);
		assert_true(fabs((pixel_at(&image, x, y) >> shift & 0xff) - level) <= TOLERANCE);
	}
	return true;
}

static void triangles_weigh_their_corners(void **state)
{
	int inside = 0;
	for (int i = 0; i < TRIALS; i++) {
		union primitive p = random_shape(WIRE_PRIMITIVE_TRIANGLE, image.format, 0);
		p.triangle.paint.blend = BLITD_BLEND_COPY;
		p.triangle.x1 = random_value(20 * COORD_ONE);
		draw(&p);
		for (int32_t at = 0; at < WIDTH * HEIGHT; at++)
			inside += check_shaded_pixel(&p.triangle, at % WIDTH, at / WIDTH);
	}
	assert_true(inside > 10 * TRIALS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gradients_follow_their_formula),
		cmocka_unit_test(triangles_weigh_their_corners),
	};
	rng = random_seeded();
	simd_select("auto");
	assert_true(raster_reserve_paths(1));
	image = random_picture(&rng, arena_create(16384), FORMAT(ARGB8888), WIDTH, HEIGHT);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
