/* The tile grid against a bitmap of every marked pixel. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "daemon/output/compose/tiles.h"
#include "random.h"

#define MAX_WIDTH 700
#define MAX_HEIGHT 260

static struct rect rects[MAX_WIDTH * MAX_HEIGHT / 1024];
static uint8_t marked[MAX_HEIGHT][MAX_WIDTH], boxed[MAX_HEIGHT][MAX_WIDTH];
static uint8_t covered[MAX_HEIGHT][MAX_WIDTH];

static void count_into(uint8_t (*bitmap)[MAX_WIDTH], struct rect area)
{
	for (int32_t y = area.y0; y < area.y1; y++)
		for (int32_t x = area.x0; x < area.x1; x++)
			bitmap[y][x]++;
}

static void mark_some(struct tiles *tiles, struct random *random)
{
	for (int left = random_between(random, 0, 12); left; left--) {
		int32_t most = random_between(random, 0, 5) ? 40 : 800;
		int32_t x = random_between(random, -40, tiles->bounds.x1 + 5);
		int32_t y = random_between(random, -40, tiles->bounds.y1 + 5);
		int32_t width = random_between(random, -2, most);
		struct rect area = rect_at(x, y, width, random_between(random, -2, most));
		tiles_mark(tiles, area);
		count_into(marked, rect_intersect(area, tiles->bounds));
	}
}

/* Fills `boxed` with the least box around the marks of each tile. Returns how many there are. */
static int64_t box_marks(struct rect bounds)
{
	int64_t boxes = 0;
	memset(boxed, 0, sizeof(boxed));
	for (int32_t top = 0; top < bounds.y1; top += TILE_HEIGHT) {
		for (int32_t left = 0; left < bounds.x1; left += TILE_WIDTH) {
			struct rect box = {0};
			for (int32_t y = top; y < MIN(top + TILE_HEIGHT, bounds.y1); y++)
				for (int32_t x = left; x < MIN(left + TILE_WIDTH, bounds.x1); x++)
					if (marked[y][x])
						box = rect_union(box, (struct rect){x, y, x + 1, y + 1});
			count_into(boxed, box);
			boxes += !rect_empty(box);
		}
	}
	return boxes;
}

static void check_gathered(struct tiles *tiles, int32_t slack, int64_t boxes)
{
	memset(covered, 0, sizeof(covered));
	size_t count = tiles_gather(tiles, slack, rects);
	assert_in_range(count, boxes > 0, boxes);
	for (size_t i = 0; i < count; i++) {
		assert_true(!rect_empty(rects[i]) && rect_contains(tiles->bounds, rects[i]));
		count_into(covered, rects[i]);
	}
	int64_t wasted = 0;
	for (int32_t y = 0; y < tiles->bounds.y1; y++) {
		for (int32_t x = 0; x < tiles->bounds.x1; x++) {
			if (covered[y][x] > 1 || covered[y][x] < boxed[y][x])
				fail_msg("%d,%d is covered %d times", x, y, covered[y][x]);
			wasted += covered[y][x] - boxed[y][x];
		}
	}
	assert_in_range(wasted, 0, slack * boxes);
}

static void test_gathers_the_boxes_of_what_was_marked(void **state)
{
	struct random random = random_seeded();
	for (int grid = 0; grid < 40; grid++) {
		struct tiles tiles, other;
		int32_t width = random_between(&random, 1, MAX_WIDTH);
		int32_t height = random_between(&random, 1, MAX_HEIGHT);
		assert_true(tiles_init(&tiles, width, height));
		assert_true(tiles_init(&other, width, height));
		for (int round = 0; round < 4; round++) {
			memset(marked, 0, sizeof(marked));
			mark_some(&tiles, &random);
			mark_some(&other, &random);
			tiles_merge(&tiles, &other);
			int64_t boxes = box_marks(tiles.bounds);
			assert_int_equal(tiles.any, boxes > 0);
			check_gathered(&tiles, 0, boxes);
			check_gathered(&tiles, 256, boxes);
			tiles_clear(&tiles);
			tiles_clear(&other);
		}
		tiles_finish(&tiles);
		tiles_finish(&other);
	}
}

static void test_a_rectangle_comes_back_whole(void **state)
{
	static const struct rect areas[] = {
		{50, 20, 82, 52}, {0, 0, 700, 260}, {1, 1, 699, 259}, {699, 259, 700, 260}};
	struct tiles tiles;
	assert_true(tiles_init(&tiles, MAX_WIDTH, MAX_HEIGHT));
	for (size_t i = 0; i < LENGTH(areas); i++) {
		tiles_mark(&tiles, areas[i]);
		assert_int_equal(tiles_gather(&tiles, 0, rects), 1);
		assert_memory_equal(&rects[0], &areas[i], sizeof(struct rect));
		tiles_clear(&tiles);
	}
	tiles_mark(&tiles, RECT_EVERYWHERE);
	assert_true(tiles.all);
	tiles_finish(&tiles);
}

static void test_neighbours_join_only_within_the_slack(void **state)
{
	struct tiles tiles;
	assert_true(tiles_init(&tiles, MAX_WIDTH, MAX_HEIGHT));
	tiles_mark(&tiles, rect_at(50, 0, 10, 10));
	tiles_mark(&tiles, rect_at(70, 0, 10, 10));
	assert_int_equal(tiles_gather(&tiles, 99, rects), 2);
	assert_int_equal(tiles_gather(&tiles, 100, rects), 1);
	assert_true(rect_equal(rects[0], rect_at(50, 0, 30, 10)));
	tiles_finish(&tiles);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_gathers_the_boxes_of_what_was_marked),
		cmocka_unit_test(test_a_rectangle_comes_back_whole),
		cmocka_unit_test(test_neighbours_join_only_within_the_slack),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
