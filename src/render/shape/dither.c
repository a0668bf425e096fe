/*
 * Gradients that do not band. Each channel is worked out to 16 bits of fraction, and rounded up or
 * down by an ordered pattern. All four share a threshold, so none can come to exceed its alpha.
 */
#include <math.h>
#include <stdlib.h>

#include "render/pixel/kernels.h"
#include "render/shape/gradient.h"

/* What lies between two stops. Two channels share a word, with 32 bits for each. */
struct stretch {
	int32_t start, end;
	uint32_t rate;
	uint64_t red_blue, alpha_green;
	uint64_t red_blue_rise, alpha_green_rise; /* may wrap, but their sums with the above do not */
};

static uint64_t pair_of(uint32_t color)
{
	return (uint64_t)(color & 0xff0000) << 16 | (color & 0xff);
}

static struct stretch stretch_at(const struct gradient *gradient, int32_t offset)
{
	const struct gradient_stop *next = gradient_stop_after(gradient, offset);
	bool before_all = next == gradient->stops,
		 after_all = next == gradient->stops + gradient->count;
	const struct gradient_stop *from = before_all ? next : next - 1, *to = after_all ? from : next;
	return (struct stretch){
		.start = before_all ? INT32_MIN : from->offset,
		.end = after_all ? INT32_MAX : to->offset,
		.rate = from == to ? 0 : to->rate,
		.red_blue = pair_of(from->color) << 16,
		.alpha_green = pair_of(from->color >> 8) << 16,
		.red_blue_rise = pair_of(to->color) - pair_of(from->color),
		.alpha_green_rise = pair_of(to->color >> 8) - pair_of(from->color >> 8),
	};
}

static void linear_offsets(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, int32_t *offsets)
{
	int64_t position = gradient->origin + x * gradient->step_x + y * gradient->step_y;
	for (int32_t i = 0; i < count; i++) {
		int64_t offset = (position + i * gradient->step_x) >> gradient->shift;
		offsets[i] = (int32_t)CLAMP(offset, -1, NUMBER_ONE);
	}
}

/* Of a pixel's centre along one axis. Going no further than the radius keeps its square small. */
static int64_t distance_from(int32_t centre, int64_t pixel, int64_t radius)
{
	return MIN(llabs(pixel * COORD_ONE + COORD_ONE / 2 - centre), radius + 1);
}

/* A root and a product are each rounded alike on every processor. */
static void radial_offsets(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, int32_t *offsets)
{
	const int64_t radius = gradient->radius, dy = distance_from(gradient->centre.y, y, radius);
	const double per_coord = NUMBER_ONE / (double)radius;
	for (int32_t i = 0; i < count; i++) {
		int64_t dx = distance_from(gradient->centre.x, (int64_t)x + i, radius);
		int64_t beyond = dx * dx - radius * radius + dy * dy;
		offsets[i] =
			beyond >= 0 ? NUMBER_ONE : (int32_t)(sqrt((double)(dx * dx + dy * dy)) * per_coord);
	}
}

void dithered_row(
	const struct gradient *gradient, int32_t x, int32_t y, int32_t count, uint32_t *colors)
{
	bool repeats = !gradient->radius && !gradient->step_x;
	int32_t different = repeats ? MIN(count, DITHER_PERIOD) : count;
	int32_t *offsets = (int32_t *)colors;
	(gradient->radius ? radial_offsets : linear_offsets)(gradient, x, y, different, offsets);

	const uint8_t *ranks = dither_thresholds[(uint32_t)y % DITHER_PERIOD];
	struct stretch stretch = {0};
	for (int32_t i = 0; i < different; i++) {
		if (offsets[i] < stretch.start || offsets[i] >= stretch.end)
			stretch = stretch_at(gradient, offsets[i]);
		uint64_t share = ((uint32_t)offsets[i] - (uint32_t)stretch.start) * stretch.rate >> 15;
		uint64_t threshold = (2 * (uint64_t)ranks[(uint32_t)(x + i) % DITHER_PERIOD] + 1) *
			(NUMBER_ONE / 2 / sizeof(dither_thresholds)) * (UINT64_C(1) << 32 | 1);
		uint64_t red_blue = stretch.red_blue + stretch.red_blue_rise * share + threshold;
		uint64_t alpha_green = stretch.alpha_green + stretch.alpha_green_rise * share + threshold;
		colors[i] = (uint32_t)((alpha_green >> 24 & 0xff000000) | (red_blue >> 32 & 0xff0000) |
			(alpha_green >> 8 & 0xff00) | (red_blue >> 16 & 0xff));
	}
	for (int32_t i = different; i < count; i++)
		colors[i] = colors[i - DITHER_PERIOD];
}
