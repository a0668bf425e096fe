/* Lines that are gathered and drawn in bands leave what each would have left by itself. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/batch/primitives.h"
#include "render/path/path.h"
#include "render/pixel/simd.h"
#include "render/shape/line_batch.h"
#include "trial.h"

#define WIDTH 150
#define HEIGHT 100
#define MOST_LINES (LINE_BATCH_SIZE * 2)
#define BATCHES 40

static struct arena drawn_arena, expected_arena;

/* About one in `rarity` cannot be gathered, for each reason. A `rect` is laid out as a line is. */
static struct primitive_line random_line(uint32_t rarity)
{
	return (struct primitive_line){
		.header = one_in(rarity) ? HEADER(RECT, rect) : HEADER(LINE, line),
		.paint = {one_in(rarity) ? random_color() : random_next(&rng) | COLOR_ALPHA,
			BLITD_BLEND_OVER},
		.x0 = random_between(&rng, -40, WIDTH + 40) * COORD_ONE,
		.y0 = random_between(&rng, -40, HEIGHT + 40) * COORD_ONE,
		.x1 = random_between(&rng, -40, WIDTH + 40) * COORD_ONE,
		.y1 = random_between(&rng, -40, HEIGHT + 40) * COORD_ONE,
		.stroke = one_in(rarity) ? 3 * COORD_ONE : 0,
	};
}

static void a_batch_equals_its_lines(void **state)
{
	static struct primitive_line lines[MOST_LINES];
	for (int i = 0; i < BATCHES; i++) {
		bool fills_a_batch = i % 8 == 0;
		size_t count = (size_t)(fills_a_batch ? MOST_LINES : random_between(&rng, 1, 100));
		struct image drawn = random_picture(&rng, drawn_arena, FORMAT(ARGB8888), WIDTH, HEIGHT);
		struct image expected = clone_picture(expected_arena, &drawn);
		struct canvas canvas = moved_canvas(&expected);
		for (size_t j = 0; j < count; j++) {
			struct runner unbatched = {.canvas = &canvas, .budget = INT64_MAX};
			lines[j] = random_line(fills_a_batch ? UINT32_MAX : 20);
			primitive_run(&lines[j], &unbatched, &canvas.clip, &(struct batch_progress){0});
		}

		struct batch batch = {.data = lines, .size = count * sizeof(lines[0])};
		struct batch_cursor cursor = BATCH_START;
		int64_t slice = i % 2 ? random_between(&rng, 1, 20000) : INT64_MAX;
		canvas.image = &drawn;
		assert_true(batch_check(&batch, drawn.format, ids_are_slots, NULL, &(struct fault){0}));
		while (!batch_run(&batch, &cursor, &canvas, NULL, &(int64_t){slice}))
			continue;
		assert_true(same_picture(&drawn, &expected));
	}
}

int main(void)
{
	rng = random_seeded();
	simd_select("auto");
	assert_true(raster_reserve_paths(1));
	drawn_arena = arena_create(65536);
	expected_arena = arena_create(drawn_arena.size);
	const struct CMUnitTest tests[] = {cmocka_unit_test(a_batch_equals_its_lines)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
