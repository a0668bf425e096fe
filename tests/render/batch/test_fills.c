/* Rectangles that are gathered and drawn together leave what each would have left by itself. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/path/path.h"
#include "render/pixel/color.h"
#include "render/pixel/simd.h"
#include "trial.h"

/* Wide enough for rows to be fetched ahead, and for rectangles too wide to gather. */
#define WIDTH 300
#define HEIGHT 40
#define MOST_RECTS 200
#define BATCHES 60

static struct arena drawn_arena, expected_arena, before_arena;

/* Now and then one cannot be gathered, and breaks the run. */
static struct primitive_rect random_fill(void)
{
	return (struct primitive_rect){
		.header = wire_primitive_header(WIRE_PRIMITIVE_RECT, sizeof(struct primitive_rect)),
		.paint = {random_color(),
			one_in(60)      ? random_below(WIRE_BLEND_COUNT)
				: one_in(8) ? BLITD_BLEND_COPY
							: BLITD_BLEND_OVER},
		.x = random_between(&rng, -20, WIDTH) * COORD_ONE,
		.y = random_between(&rng, -20, HEIGHT) * COORD_ONE,
		.width = random_between(&rng, -1, one_in(60) ? WIDTH : 40) * COORD_ONE,
		.height = random_between(&rng, -1, 24) * COORD_ONE,
		.stroke = one_in(120) ? COORD_ONE : 0,
	};
}

static void draw_singly(const struct canvas *canvas, const struct primitive_rect *rect)
{
	struct paint paint = {color_premultiply(rect->paint.color), rect->paint.blend};
	struct rect area = rect_at(rect->x / COORD_ONE, rect->y / COORD_ONE, rect->width / COORD_ONE,
		rect->height / COORD_ONE);
	if (rect->stroke)
		raster_frame(canvas, area, 1, &paint);
	else
		raster_fill(canvas, area, &paint);
}

static void a_batch_equals_its_rectangles(void **state)
{
	for (int i = 0; i < BATCHES; i++) {
		struct primitive_rect rects[MOST_RECTS];
		size_t count = (size_t)random_between(&rng, 1, MOST_RECTS);
		struct image drawn = random_picture(&rng, drawn_arena, FORMAT(ARGB8888), WIDTH, HEIGHT);
		struct image expected = clone_picture(expected_arena, &drawn);
		struct image before = clone_picture(before_arena, &drawn);
		struct canvas canvas = moved_canvas(&expected);
		for (size_t j = 0; j < count; j++) {
			rects[j] = random_fill();
			draw_singly(&canvas, &rects[j]);
		}

		struct batch batch = {.data = rects, .size = count * sizeof(rects[0])};
		struct batch_cursor cursor = BATCH_START;
		struct rect_log damage = {0};
		int64_t slice = i % 2 ? INT64_MAX : random_between(&rng, 1, 5000);
		canvas.image = &drawn;
		assert_true(batch_check(&batch, drawn.format, ids_are_slots, NULL, &(struct fault){0}));
		while (!batch_run(&batch, &cursor, &canvas, &damage, &(int64_t){slice}))
			continue;
		assert_true(same_picture(&drawn, &expected));

		const struct rect *changed = rect_log_get(&damage, &count);
		for (size_t j = 0; j < count; j++)
			image_copy(&before, &drawn, changed[j]);
		assert_true(same_picture(&before, &expected));
		rect_log_finish(&damage);
	}
}

int main(void)
{
	rng = random_seeded();
	simd_select("auto");
	assert_true(raster_reserve_paths(1));
	drawn_arena = arena_create(65536);
	expected_arena = arena_create(drawn_arena.size);
	before_arena = arena_create(drawn_arena.size);
	const struct CMUnitTest tests[] = {cmocka_unit_test(a_batch_equals_its_rectangles)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
