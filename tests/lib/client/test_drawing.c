/* Drawing calls, locks and uploads, checked on the daemon's screen. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"
#include "random.h"

static uint32_t expected[HEIGHT][WIDTH];

static void expect_fill(int left, int top, int width, int height, uint32_t rgb)
{
	for (int y = top; y < top + height; y++)
		for (int x = left; x < left + width; x++)
			expected[y][x] = rgb;
}

static void check_screen(struct blitd *blitd)
{
	struct blitd_pixels pixels = screenshot(blitd);
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++)
			if (rgb_at(&pixels, x, y) != expected[y][x])
				fail_msg("%d,%d is %06x, not %06x", x, y, rgb_at(&pixels, x, y), expected[y][x]);
}

static void the_first_program_of_the_manual_draws_its_line(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	/* The program holds its picture until its input ends. */
	int input[2];
	assert_int_equal(pipe2(input, O_CLOEXEC), 0);
	dup2(input[0], STDIN_FILENO);
	pid_t program = spawn("FIRST_PROGRAM", (char *[]){NULL, NULL});
	for (struct blitd_pixels seen = screenshot(blitd); !rgb_at(&seen, 1, 0); usleep(1000))
		seen = screenshot(blitd);

	expect_fill(0, 0, WIDTH, HEIGHT, 0x102040);
	for (int i = 20; i <= 200; i++)
		expected[i][i] = 0xffffff;
	check_screen(blitd);
	close(input[0]);
	close(input[1]);
	expect_exit_0(program);
}

static void each_primitive_lands_where_it_is_asked_to(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = blitd_surface_canvas(blitd_screen(blitd, NULL, NULL, NULL));
	expect_fill(0, 0, WIDTH, HEIGHT, 0);

	blitd_draw_clip(canvas, 100, 110, 7, 9);
	blitd_draw_clear(canvas, BLITD_PAINT(0xff000001));
	blitd_draw_unclip(canvas);
	expect_fill(100, 110, 7, 9, 1);
	blitd_draw_pixel(canvas, BLITD_PAINT(0xff000002), 3, 4);
	expect_fill(3, 4, 1, 1, 2);
	blitd_draw_hline(canvas, BLITD_PAINT(0xff000003), -2, 6, 12);
	expect_fill(0, 6, 10, 1, 3);
	blitd_draw_vline(canvas, BLITD_PAINT(0xff000004), 15, 8, 11);
	expect_fill(15, 8, 1, 11, 4);
	blitd_draw_line(canvas, BLITD_PAINT(0xff000005), 40, 21, 30, 21);
	expect_fill(30, 21, 11, 1, 5);
	blitd_draw_rect(canvas, BLITD_PAINT(0xff000006, .stroke = 2), 50, 30, 20, 10);
	expect_fill(50, 30, 20, 10, 6);
	expect_fill(52, 32, 16, 6, 0);
	blitd_draw_rect(canvas, BLITD_PAINT(0, .blend = BLITD_BLEND_COPY), 50, 30, 3, 1);
	expect_fill(50, 30, 3, 1, 0);

	struct blitd_surface *white = blitd_surface_create(blitd, NULL, 8, 6, BLITD_FORMAT_RGB565);
	blitd_draw_clear(blitd_surface_canvas(white), BLITD_PAINT(0xffffffff));
	blitd_draw_blit(canvas, white, 200, 10, NULL);
	expect_fill(200, 10, 8, 6, 0xffffff);
	struct blitd_rect crop = {5, 1, 3, 2};
	blitd_draw_blit(canvas, white, 220, 12, BLITD_BLIT(.crop = &crop, .transparency = 0.8));
	expect_fill(220, 12, 3, 2, 0x333333);

	show(blitd);
	check_screen(blitd);
}

/* Over a megabyte of primitives of two sizes, with other requests in between. */
static void a_batch_may_be_far_larger_than_a_packet(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas = blitd_surface_canvas(blitd_screen(blitd, NULL, NULL, NULL));
	struct random random = random_seeded();
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			expected[y][x] = random_next(&random) & 0xffffff;
			const struct blitd_paint *paint = BLITD_PAINT(0xff000000 | expected[y][x]);
			if (random_between(&random, 0, 1))
				blitd_draw_pixel(canvas, paint, x, y);
			else
				blitd_draw_rect(canvas, paint, x, y, 1, 1);
			if (random_between(&random, 0, 5000) == 0)
				blitd_mark(blitd, 1);
		}
	}
	show(blitd);
	check_screen(blitd);
}

static void a_lock_sees_earlier_drawing_and_keeps_its_mapping(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *screen = blitd_screen(blitd, NULL, NULL, NULL);
	blitd_draw_clear(blitd_surface_canvas(screen), BLITD_PAINT(0xff123456));
	expect_fill(0, 0, WIDTH, HEIGHT, 0x123456);

	const void *mapping = NULL;
	for (int y = 0; y < 3; y++) {
		struct blitd_pixels pixels;
		assert_int_equal(blitd_lock(screen, &pixels), BLITD_OK);
		assert_int_equal(pixels.pitch, PITCH);
		assert_int_equal(rgb_at(&pixels, WIDTH - 1, HEIGHT - 1), 0x123456);
		assert_true(!mapping || pixels.data == mapping);
		mapping = pixels.data;
		memset((char *)pixels.data + y * PITCH, 0xff, 40);
		expect_fill(0, y, 10, 1, 0xffffff);
		blitd_unlock(screen, &(struct blitd_rect){0, y, 10, 1}, 1, 0);
		show(blitd);
		check_screen(blitd);
	}
}

static void an_unlock_may_be_larger_than_a_packet(void **state)
{
	static struct blitd_rect changed[WIDTH * 30];
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *screen = blitd_screen(blitd, NULL, NULL, NULL);
	show(blitd);
	struct blitd_pixels pixels;
	assert_int_equal(blitd_lock(screen, &pixels), BLITD_OK);
	memset(pixels.data, 0xff, PITCH * 30);
	for (int i = 0; i < WIDTH * 30; i++)
		changed[i] = (struct blitd_rect){i % WIDTH, i / WIDTH, 1, 1};
	blitd_unlock(screen, changed, WIDTH * 30, 0);
	show(blitd);
	expect_fill(0, 0, WIDTH, HEIGHT, 0);
	expect_fill(0, 0, WIDTH, 30, 0xffffff);
	check_screen(blitd);
}

/* Uploads give their memory back, so each way of ending a transaction must lead to new memory. */
static void uploads_are_clipped_and_may_follow_anything(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *screen = blitd_screen(blitd, NULL, NULL, NULL);
	uint32_t data[] = {1, 2, 99, 3, 4, 99};
	struct blitd_pixels tile = {data, 2, 2, 12, BLITD_FORMAT_XRGB8888};
	expect_fill(0, 0, WIDTH, HEIGHT, 0);

	assert_int_equal(blitd_upload(screen, -1, -1, &tile), BLITD_OK);
	expected[0][0] = 4;
	assert_int_equal(blitd_upload(screen, INT32_MAX, INT32_MIN, &tile), BLITD_OK);
	show(blitd);

	assert_int_equal(blitd_upload(screen, 50, 50, &tile), BLITD_OK);
	blitd_discard(blitd);
	assert_int_equal(blitd_upload(screen, 60, 60, &tile), BLITD_OK);
	blitd_object_find(blitd, "missing");
	show_refused(blitd, BLITD_ERROR_NOT_FOUND);
	assert_int_equal(blitd_lock(screen, &(struct blitd_pixels){0}), BLITD_OK);
	blitd_object_find(blitd, "missing");
	blitd_unlock(screen, NULL, 0, BLITD_UNLOCK_LAST);
	show_refused(blitd, BLITD_ERROR_NOT_FOUND);

	assert_int_equal(blitd_upload(screen, WIDTH - 1, HEIGHT - 2, &tile), BLITD_OK);
	expected[HEIGHT - 2][WIDTH - 1] = 1;
	expected[HEIGHT - 1][WIDTH - 1] = 3;
	show(blitd);
	check_screen(blitd);

	tile.format = BLITD_FORMAT_RGB565;
	assert_int_equal(blitd_upload(screen, 0, 0, &tile), BLITD_REFUSED);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_INVALID)->field, "format");
	show(blitd);
}

static void two_handles_of_one_surface_can_both_lock_it(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *handles[] = {blitd_screen(blitd, "screen", NULL, NULL), NULL};
	handles[1] = blitd_surface_find(blitd, "screen");
	expect_fill(0, 0, WIDTH, HEIGHT, 0);
	for (uint32_t i = 0; i < 6; i++) {
		struct blitd_pixels pixels;
		assert_int_equal(blitd_lock(handles[i % 2], &pixels), BLITD_OK);
		expected[0][i] = ((uint32_t *)pixels.data)[i] = i + 1;
		blitd_unlock(handles[i % 2], NULL, 0, i == 2 ? BLITD_UNLOCK_LAST : 0);
		show(blitd);
	}
	check_screen(blitd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(the_first_program_of_the_manual_draws_its_line),
		WITH_DAEMON(each_primitive_lands_where_it_is_asked_to),
		WITH_DAEMON(a_batch_may_be_far_larger_than_a_packet),
		WITH_DAEMON(a_lock_sees_earlier_drawing_and_keeps_its_mapping),
		WITH_DAEMON(an_unlock_may_be_larger_than_a_packet),
		WITH_DAEMON(uploads_are_clipped_and_may_follow_anything),
		WITH_DAEMON(two_handles_of_one_surface_can_both_lock_it),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
