/* A long path yields as often as its segments call for, and no more often. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/path/path.h"
#include "render/pixel/simd.h"
#include "trial.h"

#define WIDTH 64
#define HEIGHT 256
#define POINTS 1000
#define SLICE (INT64_C(4) * WIDTH * HEIGHT)

static struct arena sliced_arena, whole_arena;

/* How many calls a path took, and the most rows that one of them drew. */
struct bands {
	int count;
	int32_t tallest;
};

/* A plot of noise between two rows, whose ends stretch its bounds over the whole picture. */
static struct batch plot(uint32_t opcode, int32_t top, int32_t bottom)
{
	static uint32_t words[sizeof(struct primitive_polyline) / 4 + 2 * (size_t)POINTS];
	struct primitive_polyline *path = (void *)words;

	path->header = wire_primitive_header(opcode, sizeof(words));
	path->paint = (struct wire_paint){0x80ffffff, BLITD_BLEND_OVER, BLITD_STYLE_SMOOTH};
	for (size_t i = 0; i < POINTS; i++) {
		path->points[2 * i] = (int32_t)i * WIDTH * COORD_ONE / POINTS;
		path->points[2 * i + 1] = random_between(&rng, top * COORD_ONE, bottom * COORD_ONE);
	}
	path->points[1] = 0;
	path->points[2 * POINTS - 1] = HEIGHT * COORD_ONE;
	return (struct batch){.data = words, .size = sizeof(words)};
}

/* Every slice could pay for the picture's area, so only the segments can end one. */
static struct bands bands_of(struct batch batch)
{
	struct image sliced = random_picture(&rng, sliced_arena, FORMAT(ARGB8888), WIDTH, HEIGHT);
	struct image whole = clone_picture(whole_arena, &sliced);
	struct canvas canvas = canvas_of(&whole);
	assert_true(batch_check(&batch, whole.format, ids_are_slots, NULL, &(struct fault){0}));
	assert_true(batch_run(&batch, &BATCH_START, &canvas, NULL, &(int64_t){INT64_MAX}));

	struct batch_cursor cursor = BATCH_START;
	struct bands bands = {0};
	canvas = canvas_of(&sliced);
	for (bool done = false; !done; bands.count++) {
		int32_t before = cursor.progress.rows;
		done = batch_run(&batch, &cursor, &canvas, NULL, &(int64_t){SLICE});
		bands.tallest = MAX(bands.tallest, (done ? HEIGHT : cursor.progress.rows) - before);
	}
	assert_true(same_picture(&sliced, &whole));
	return bands;
}

static void tall_noise_yields(void **state)
{
	for (uint32_t opcode = WIRE_PRIMITIVE_POLYGON; opcode <= WIRE_PRIMITIVE_POLYLINE; opcode++) {
		struct bands bands = bands_of(plot(opcode, 0, HEIGHT));
		assert_in_range(bands.count, 32, HEIGHT / 2);
		assert_in_range(bands.tallest, 1, HEIGHT / 8);
	}
}

/* A cost spread evenly over the rows would leave all of this noise to two or three bands. */
static void crowded_noise_yields_too(void **state)
{
	assert_in_range(bands_of(plot(WIRE_PRIMITIVE_POLYLINE, 100, 148)).count, 8, 32);
}

static void a_calm_plot_is_traced_a_few_times_at_most(void **state)
{
	assert_in_range(bands_of(plot(WIRE_PRIMITIVE_POLYLINE, 100, 101)).count, 1, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tall_noise_yields),
		cmocka_unit_test(crowded_noise_yields_too),
		cmocka_unit_test(a_calm_plot_is_traced_a_few_times_at_most),
	};
	rng = random_seeded();
	simd_select("auto");
	assert_true(raster_reserve_paths(1));
	sliced_arena = arena_create(2 * SLICE);
	whole_arena = arena_create(2 * SLICE);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
