#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "daemon/scene/tree/index.h"
#include "random.h"

#define NODES 300

/* Of every size that the grids tell apart, near the origin and far from it, and sometimes empty. */
static struct rect random_rect(struct random *random)
{
	int32_t reach = 1 << (random_next(random) % 8 ? 9 : 28);
	int32_t x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
	int32_t width = random_between(random, 0, 1 << random_between(random, 0, 16));
	int32_t height = random_between(random, 0, 1 << random_between(random, 0, 16));
	return random_next(random) % 64 ? rect_at(x, y, width, height) : RECT_EVERYWHERE;
}

static void search_equals_a_scan(void **state)
{
	struct random random = random_seeded();
	static struct index_node nodes[NODES];
	static struct index_hit hits[2 * NODES];
	struct rect placed[NODES] = {0};
	struct index index;
	index_init(&index);
	for (size_t i = 0; i < NODES; i++)
		nodes[i].order = i;

	for (int round = 0; round < 20000; round++) {
		size_t moved = random_next(&random) % NODES;
		placed[moved] = random_rect(&random);
		index_place(&index, &nodes[moved], placed[moved]);
		struct rect area = random_rect(&random);
		if (rect_empty(area))
			continue;
		size_t count = index_search(&index, area, hits), expected = 0;
		for (size_t i = 0; i < NODES; i++)
			if (!rect_empty(rect_intersect(placed[i], area)))
				assert_ptr_equal(hits[expected++].node, &nodes[i]);
		assert_int_equal(count, expected);
	}
	index_finish(&index);
}

static int compare_orders(const void *a, const void *b)
{
	uint64_t first = ((const struct index_hit *)a)->order,
			 second = ((const struct index_hit *)b)->order;
	return (first > second) - (first < second);
}

/* Whichever of their bytes the orders differ in. */
static void sorting_equals_qsort(void **state)
{
	struct random random = random_seeded();
	static struct index_hit hits[2 * NODES], expected[NODES];
	for (unsigned bytes = 0; bytes < 256; bytes++) {
		size_t count = random_next(&random) % NODES;
		for (size_t i = 0; i < count; i++) {
			hits[i].order = 0;
			for (unsigned byte = 0; byte < 8; byte++)
				hits[i].order =
					hits[i].order << 8 | (bytes >> byte & 1 ? random_next(&random) & 255 : byte);
			expected[i] = hits[i];
		}
		index_sort(hits, count);
		qsort(expected, count, sizeof(*expected), compare_orders);
		assert_memory_equal(hits, expected, count * sizeof(*hits));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(search_equals_a_scan), cmocka_unit_test(sorting_equals_qsort)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
