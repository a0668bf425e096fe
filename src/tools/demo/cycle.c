/* Palette cycling: a C8 picture is drawn once, and the daemon turns its colours by itself. */
#include <math.h>

#include "demo.h"

/* An index is a shade and a phase. Cycling moves the colours along the phases of each shade. */
enum {
	SHADES = 8,
	PHASES = 32,
};

static const uint32_t wheel[] = {
	0xff2a1480, 0xffc22fa0, 0xffff6a4d, 0xffffe68a, 0xff3fe0c5, 0xff1f6fe0};

/* A flower of spirals that darkens towards its centre. x and y are 1 at the nearer edge. */
static uint8_t index_at(double x, double y, double grain)
{
	double radius = hypot(x, y) + 1e-6, angle = atan2(y, x), depth = log(radius);
	double petal = cos(angle * 7 - depth * 4);
	double phase = depth * 1.3 + angle / M_PI + petal * 0.16;
	double light = fmin(radius * 2.4, 1) * (0.72 + 0.28 * petal);
	int shade = (int)(light * (SHADES - 1) + grain);
	return (uint8_t)(shade * PHASES + (int)((phase - floor(phase)) * PHASES + grain) % PHASES);
}

static void cycle_shade(const struct stage *stage, struct blitd_surface *picture, int shade)
{
	uint32_t colors[PHASES];
	for (int phase = 0; phase < PHASES; phase++) {
		uint32_t color = art_wheel(wheel, LENGTH(wheel), (double)phase / PHASES);
		colors[phase] = art_mix(0xff05030f, color, shade / (SHADES - 1.0));
	}
	blitd_set_palette(picture, (uint32_t)shade * PHASES, colors, PHASES);

	struct blitd_object *cycle = blitd_object_create(stage->blitd, NULL, BLITD_KIND_CYCLE);
	blitd_set_surface(cycle, BLITD_PROPERTY_SURFACE, picture);
	blitd_set_int(cycle, BLITD_PROPERTY_FIRST, shade * PHASES);
	blitd_set_int(cycle, BLITD_PROPERTY_COUNT, PHASES);
	blitd_animate_int(cycle, BLITD_PROPERTY_SHIFT, PHASES,
		BLITD_ANIMATION(.duration = BLITD_SECONDS(1.6), .passes = BLITD_FOREVER));
}

static void build(void *state, const struct stage *stage)
{
	struct blitd_surface *picture =
		blitd_surface_create(stage->blitd, NULL, stage->width, stage->height, BLITD_FORMAT_C8);
	add_sprite(stage, NULL, picture, 0, 0);
	for (int shade = 0; shade < SHADES; shade++)
		cycle_shade(stage, picture, shade);

	struct blitd_pixels pixels;
	if (blitd_lock(picture, &pixels) != BLITD_OK)
		return;
	double reach = fmin(stage->width, stage->height) / 2;
	for (int y = 0; y < pixels.height; y++) {
		uint8_t *row = (uint8_t *)pixels.data + (size_t)y * pixels.pitch;
		for (int x = 0; x < pixels.width; x++) {
			/* An even scatter of thresholds hides the steps between entries. */
			double grain = fmod(x * 0.754878 + y * 0.569840, 1);
			row[x] = index_at(
				(x - pixels.width / 2.0) / reach, (y - pixels.height / 2.0) / reach, grain);
		}
	}
	blitd_unlock(picture, NULL, 0, BLITD_UNLOCK_LAST);
}

const struct demo_scene cycle_scene = {
	.name = "cycle",
	.summary = "palette cycling on a C8 surface",
	.build = build,
};
