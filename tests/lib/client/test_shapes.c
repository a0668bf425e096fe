/* Each option of a paint or blit reaches the daemon: shapes are probed where geometry decides. */
#include <math.h>
#include <stdlib.h>

#include "fixture.h"

#define RED(...) BLITD_PAINT(0xffff0000, __VA_ARGS__)

enum {
	ON = 0xff0000,
	OFF = 0,
};

static struct blitd_canvas *open_screen(struct blitd *blitd)
{
	return blitd_surface_canvas(blitd_screen(blitd, NULL, NULL, NULL));
}

static void closed_shapes_are_filled_or_stroked(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	blitd_draw_round_rect(canvas, RED(.stroke = 4), 0, 0, 60, 40, 12);
	EXPECT_PIXELS(blitd, {1, 1, OFF}, {30, 3, ON}, {30, 4, OFF}, {59, 20, ON}, {30, 40, OFF});
	blitd_draw_circle(canvas, RED(), 100, 30, 20);
	EXPECT_PIXELS(blitd, {100, 30, ON}, {118, 30, ON}, {121, 30, OFF}, {116, 46, OFF});
	blitd_draw_ellipse(canvas, RED(.stroke = 3), 200, 30, 40, 10);
	EXPECT_PIXELS(blitd, {200, 30, OFF}, {238, 30, ON}, {200, 38, ON}, {200, 42, OFF});
	blitd_draw_arc(canvas, RED(.stroke = 6), 50, 100, 30, 0, 90);
	EXPECT_PIXELS(blitd, {69, 81, ON}, {60, 90, OFF}, {31, 81, OFF}, {69, 119, OFF});
	blitd_draw_pie(canvas, RED(), 150, 100, 30, 0, -90);
	EXPECT_PIXELS(blitd, {140, 90, ON}, {160, 90, OFF}, {140, 110, OFF}, {124, 74, OFF});
}

static void a_paint_chooses_the_fill_rule_and_smoothing(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	const double star[] = {50, 0, 79, 90, 2, 35, 98, 35, 21, 90};
	blitd_draw_polygon(canvas, RED(.even_odd = true), star, 5);
	EXPECT_PIXELS(blitd, {50, 20, ON}, {50, 50, OFF});
	blitd_draw_polygon(canvas, RED(), star, 5);
	EXPECT_PIXELS(blitd, {50, 50, ON}, {50, 85, OFF});

	blitd_draw_rect(canvas, RED(.smooth = true), 110.25, 10, 10, 10);
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	assert_in_range(rgb_at(&pixels, 110, 15) >> 16, 189, 194);
}

static void strokes_have_caps_and_joins(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	blitd_draw_line(canvas, RED(.stroke = 20), 20, 20, 60, 20);
	EXPECT_PIXELS(blitd, {40, 28, ON}, {40, 32, OFF}, {67, 20, OFF});
	blitd_draw_line(canvas, RED(.stroke = 20, .cap = BLITD_CAP_ROUND), 20, 20, 60, 20);
	EXPECT_PIXELS(blitd, {67, 20, ON}, {69, 29, OFF});
	blitd_draw_line(canvas, RED(.stroke = 20, .cap = BLITD_CAP_SQUARE), 20, 20, 60, 20);
	EXPECT_PIXELS(blitd, {69, 29, ON}, {72, 20, OFF});

	const double bend[] = {100, 100, 200, 100, 200, 200};
	blitd_draw_polyline(canvas, RED(.stroke = 40, .join = BLITD_JOIN_BEVEL), bend, 3);
	EXPECT_PIXELS(blitd, {207, 92, ON}, {212, 87, OFF}, {150, 150, OFF});
	blitd_draw_polyline(canvas, RED(.stroke = 40, .join = BLITD_JOIN_ROUND), bend, 3);
	EXPECT_PIXELS(blitd, {212, 87, ON}, {218, 81, OFF});
	blitd_draw_polyline(canvas, RED(.stroke = 40), bend, 3);
	EXPECT_PIXELS(blitd, {218, 81, ON});
}

static void a_triangle_is_flat_or_shaded(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	const double corners[] = {0, 0, 255, 0, 0, 255};
	blitd_draw_triangle(canvas, RED(), corners, NULL);
	EXPECT_PIXELS(blitd, {1, 1, ON}, {200, 50, ON}, {200, 60, OFF});

	blitd_draw_triangle(canvas, RED(), corners, (uint32_t[]){0xff0000ff, 0xffff0000, 0xff00ff00});
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	uint32_t rgb = rgb_at(&pixels, 150, 30);
	assert_in_range(rgb >> 16, 149, 152);
	assert_in_range(rgb >> 8 & 0xff, 29, 32);
	assert_in_range(rgb & 0xff, 73, 75);
}

static void a_run_longer_than_a_message_is_one_call(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	/* Each pixel counts its visits, so a point that is lost or repeated shows. */
	const size_t visits = 28, count = visits * WIDTH * HEIGHT;
	assert_true(count * 8 > BLITD_MAX_MESSAGE);
	double *points = test_calloc(count, sizeof(double[2]));
	for (size_t i = 0; i < count; i++) {
		points[2 * i] = (double)(i % WIDTH);
		points[2 * i + 1] = (double)((i - i % WIDTH) / WIDTH % HEIGHT);
	}
	blitd_draw_pixels(canvas, BLITD_PAINT(0xff000001, .blend = BLITD_BLEND_ADD), points, count);
	test_free(points);
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	for (int i = 0; i < WIDTH * HEIGHT; i++)
		assert_int_equal(rgb_at(&pixels, i % WIDTH, i / WIDTH), visits);
}

static void runs_of_lines_and_rectangles_take_a_stroke(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	blitd_draw_lines(canvas, RED(.stroke = 6), (double[]){0, 10, 50, 10, 80, 0, 80, 50}, 2);
	EXPECT_PIXELS(blitd, {20, 12, ON}, {65, 5, OFF}, {82, 40, ON});
	blitd_draw_rects(canvas, RED(.stroke = 2), (double[]){0, 60, 10, 20, 30, 60, 20, 10}, 2);
	EXPECT_PIXELS(blitd, {9, 79, ON}, {5, 70, OFF}, {49, 69, ON}, {40, 65, OFF});
}

static void a_gradient_holds_a_polygon_that_spans_packets(void **state)
{
	enum {
		CORNERS = 20000
	};
	static double circle[2 * CORNERS];
	for (size_t i = 0; i < CORNERS; i++) {
		circle[2 * i] = 160 + 100 * cos((double)i * 2 * M_PI / CORNERS);
		circle[2 * i + 1] = 120 + 100 * sin((double)i * 2 * M_PI / CORNERS);
	}
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	const struct blitd_gradient bands = {100, 0, 200, 0, 4,
		{{0, 0xff0000ff}, {0.4, 0xff00ff00}, {0.6, 0xff00ff00}, {1, 0xffffffff}}};
	blitd_draw_polygon(canvas, RED(.gradient = &bands), circle, CORNERS);
	blitd_draw_pixel(canvas, RED(.gradient = &bands), 0, 0);
	blitd_draw_pixel(canvas, RED(), 1, 0);
	EXPECT_PIXELS(blitd, {70, 120, 0xff}, {150, 30, 0xff00}, {250, 120, 0xffffff}, {250, 30, OFF},
		{0, 0, 0xff}, {1, 0, ON});
}

static void mistakes_are_named_and_the_connection_lives(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	show(blitd);
	const double points[] = {0, 0, 9, NAN};
	blitd_draw_polyline(canvas, RED(.gradient = &(struct blitd_gradient){.count = 17}), points, 1);
	expect_text(show_refused(blitd, BLITD_ERROR_INVALID)->message, "17 stops");
	blitd_draw_pixels(canvas, RED(), points, 2);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_INVALID)->request, "pixels");
	blitd_draw_polygon(canvas, RED(), points, BLITD_MAX_MESSAGE / 8);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_LIMIT)->field, "points");
	blitd_draw_polygon(NULL, RED(), points, 2);
	blitd_draw_rects(NULL, RED(), points, 1);
	blitd_draw_pixels(canvas, RED(), points, 1);
	EXPECT_PIXELS(blitd, {0, 0, ON});
}

static void a_blit_takes_every_option(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = open_screen(blitd);
	struct blitd_surface *pair = blitd_surface_create(blitd, NULL, 2, 1, BLITD_FORMAT_C1);
	blitd_set_palette(pair, 0, (uint32_t[]){0xffff0000, 0xffffffff}, 2);
	blitd_draw_pixel(blitd_surface_canvas(pair), BLITD_PAINT(1, .indexed = true), 1, 0);

	blitd_draw_blit(canvas, pair, 0, 0, BLITD_BLIT(.mirror = BLITD_MIRROR_X, .tint = 0xffff00ff));
	EXPECT_PIXELS(blitd, {0, 0, 0xff00ff}, {1, 0, ON});
	blitd_draw_blit(canvas, pair, 0, 2, BLITD_BLIT(.keying = BLITD_KEYING_COLOR, .key = ON));
	blitd_draw_blit(canvas, pair, 0, 3, BLITD_BLIT(.keying = BLITD_KEYING_INDEX, .key = 1));
	EXPECT_PIXELS(blitd, {0, 2, OFF}, {1, 2, 0xffffff}, {0, 3, ON}, {1, 3, OFF});
	blitd_draw_blit(canvas, pair, 10, 0, BLITD_BLIT(.scale_x = 3));
	blitd_draw_blit(canvas, pair, 20, 0, BLITD_BLIT(.scale_y = -1));
	EXPECT_PIXELS(blitd, {12, 0, ON}, {15, 0, 0xffffff}, {16, 0, OFF}, {10, 1, OFF}, {20, 0, OFF});
	blitd_draw_blit(canvas, pair, 50, 50, BLITD_BLIT(.angle = 90, .pivot_x = 2, .pivot_y = 1));
	EXPECT_PIXELS(blitd, {50, 48, ON}, {50, 49, 0xffffff}, {50, 50, OFF}, {49, 49, OFF});

	blitd_draw_blit(
		canvas, pair, 0, 60, BLITD_BLIT(.scale_x = 100, .filter = BLITD_FILTER_BILINEAR));
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	assert_in_range(rgb_at(&pixels, 100, 60) & 0xff, 125, 131);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(closed_shapes_are_filled_or_stroked),
		WITH_DAEMON(a_paint_chooses_the_fill_rule_and_smoothing),
		WITH_DAEMON(strokes_have_caps_and_joins),
		WITH_DAEMON(a_triangle_is_flat_or_shaded),
		WITH_DAEMON(a_run_longer_than_a_message_is_one_call),
		WITH_DAEMON(runs_of_lines_and_rectangles_take_a_stroke),
		WITH_DAEMON(a_gradient_holds_a_polygon_that_spans_packets),
		WITH_DAEMON(mistakes_are_named_and_the_connection_lives),
		WITH_DAEMON(a_blit_takes_every_option),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
