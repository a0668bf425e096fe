/* Plots (x² + y²)² at every pixel of the locked screen, whatever its format and pitch. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "demo.h"

enum {
	INK_BITS = 8,
	INK_COUNT = 1 << INK_BITS,
};

static const uint32_t wheel[] = {
	0xff0a0a30, 0xff1450b4, 0xff46dcf0, 0xfffff4d2, 0xffff9632, 0xff8c1450};

struct timing {
	long frames;
	double seconds;
};

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Inlined for each `size`, which makes the copy a single store. */
static inline void plot(const struct blitd_pixels *pixels, const uint32_t *inks, size_t size)
{
	/* The inks repeat as a product wraps: every 16 pixels, at the nearer edge of the screen. */
	double reach = fmin(pixels->width, pixels->height) / 2 + 1;
	uint64_t gain = (uint64_t)(0x1p64 / (64 * pow(reach, 3)));
	for (int row = 0; row < pixels->height; row++) {
		char *at = (char *)pixels->data + (size_t)row * pixels->pitch;
		int64_t y = row - pixels->height / 2, left = -(pixels->width / 2),
				right = left + pixels->width;
		for (int64_t x = left; x < right; x++, at += size) {
			uint64_t square = (uint64_t)(x * x + y * y);
			memcpy(at, &inks[square * square * gain >> (64 - INK_BITS)], size);
		}
	}
}

static void animate(void *state, const struct stage *stage, double seconds)
{
	double start = now();
	struct blitd_pixels pixels;
	if (blitd_lock(stage->screen, &pixels) != BLITD_OK)
		return;
	const struct blitd_format_info *format = blitd_format_info(pixels.format);
	uint32_t inks[INK_COUNT];
	for (int i = 0; i < INK_COUNT; i++)
		inks[i] = blitd_pack_color(
			format, art_wheel(wheel, LENGTH(wheel), (double)i / INK_COUNT - seconds * 0.5));
	if (format->bits == 32)
		plot(&pixels, inks, 4);
	else if (format->bits == 24)
		plot(&pixels, inks, 3);
	else if (format->bits == 16)
		plot(&pixels, inks, 2);
	else
		plot(&pixels, inks, 1);
	blitd_unlock(stage->screen, NULL, 0, 0);

	struct timing *timing = state;
	timing->frames++;
	timing->seconds += now() - start;
}

static void report(const void *state, const struct stage *stage)
{
	const struct timing *timing = state;
	printf("%dx%d: %.2f ms to lock and plot a frame, as the mean of %ld\n", stage->width,
		stage->height, timing->seconds * 1e3 / (double)timing->frames, timing->frames);
	fflush(stdout);
}

const struct demo_scene pixels_scene = {
	.name = "pixels",
	.summary = "a formula at every pixel of the locked screen, timed",
	.state_size = sizeof(struct timing),
	.animate = animate,
	.report = report,
};
