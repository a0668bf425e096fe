/* Malformed batches are refused by name, and whatever is accepted is safe to run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "pixel/picture.h"
#include "raster/batch.h"

#define KNOWN_SURFACE 7
#define HEADER(NAME, name) \
	wire_primitive_header(WIRE_PRIMITIVE_##NAME, sizeof(struct primitive_##name))

static struct arena arena;

static bool resolve(void *data, uint32_t *surface, struct fault *fault)
{
	if (*surface != KNOWN_SURFACE)
		return FAIL(fault, BLITD_ERROR_NOT_FOUND, "surface", "no such surface");
	*surface = 0;
	return true;
}

/* It ends against a guard page. */
static struct batch batch_of(const void *data, size_t size)
{
	void *copy = arena.data + arena.size - ALIGN_UP(size, 4);
	return (struct batch){.data = memcpy(copy, data, size), .size = size};
}

static void assert_refused(
	const void *data, size_t size, uint32_t error, const char *request, const char *field)
{
	struct batch batch = batch_of(data, size);
	struct fault fault = {0};
	assert_false(batch_check(&batch, FORMAT(XRGB8888), resolve, NULL, &fault));
	assert_int_equal(fault.error, error);
	assert_string_equal(fault.request ? fault.request : "", request);
	assert_string_equal(fault.field ? fault.field : "", field);
	assert_true(fault.message[0]);
}

static void bad_lengths_are_refused(void **state)
{
	struct primitive_rect rect = {.header = HEADER(RECT, rect)};
	assert_refused(&rect, sizeof(rect) - 1, BLITD_ERROR_MALFORMED, "", "batch");
	assert_refused(&rect, sizeof(rect) - 4, BLITD_ERROR_MALFORMED, "rect", "stroke");
	rect.header = wire_primitive_header(WIRE_PRIMITIVE_RECT, 20);
	assert_refused(&rect, sizeof(rect), BLITD_ERROR_MALFORMED, "rect", "width");
	rect.header = WIRE_PRIMITIVE_RECT | 0xffffff00;
	assert_refused(&rect, sizeof(rect), BLITD_ERROR_MALFORMED, "rect", "");
	uint32_t endless[] = {HEADER(UNCLIP, unclip), WIRE_PRIMITIVE_UNCLIP};
	assert_refused(endless, sizeof(endless), BLITD_ERROR_MALFORMED, "unclip", "");
}

static void unknown_primitives_are_refused(void **state)
{
	uint32_t header = wire_primitive_header(WIRE_PRIMITIVE_COUNT, 4);
	assert_refused(&header, sizeof(header), BLITD_ERROR_VERSION, "", "batch");
}

static void bad_paint_is_refused(void **state)
{
	for (uint32_t opcode = WIRE_PRIMITIVE_CLEAR; opcode <= WIRE_PRIMITIVE_RECT; opcode++) {
		const char *name = wire_primitives[opcode].name;
		struct primitive_rect any = {.header = wire_primitive_header(opcode, sizeof(any))};
		any.paint = (struct wire_paint){.blend = WIRE_BLEND_COUNT};
		assert_refused(&any, sizeof(any), BLITD_ERROR_INVALID, name, "blend");
		any.paint = (struct wire_paint){.style = 0x80};
		assert_refused(&any, sizeof(any), BLITD_ERROR_INVALID, name, "style");
	}
}

static void bad_blits_are_refused(void **state)
{
	struct primitive_blit blit = {.header = HEADER(BLIT, blit), .surface = KNOWN_SURFACE + 1};
	assert_refused(&blit, sizeof(blit), BLITD_ERROR_NOT_FOUND, "blit", "surface");
	blit.surface = KNOWN_SURFACE;
	blit.blend = WIRE_BLEND_COUNT;
	assert_refused(&blit, sizeof(blit), BLITD_ERROR_INVALID, "blit", "blend");
}

static void an_empty_batch_is_done_at_once(void **state)
{
	struct batch batch = {0};
	struct canvas canvas = {0};
	int64_t budget = 0;
	assert_true(batch_check(&batch, FORMAT(XRGB8888), resolve, NULL, &(struct fault){0}));
	assert_true(batch_run(&batch, &BATCH_START, &canvas, NULL, &budget));
}

static void accepted_noise_is_safe_to_run(void **state)
{
	struct random rng = random_seeded();
	struct image image = random_picture(&rng, arena_create(4096), FORMAT(ARGB8888), 16, 16);
	const struct image *images[] = {&image};
	struct canvas canvas = canvas_of(&image);
	int accepted = 0;

	for (int i = 0; i < 50000; i++) {
		uint32_t words[12] = {0};
		size_t count = (size_t)random_between(&rng, 1, LENGTH(words));
		for (size_t j = 0; j < count; j++) {
			uint32_t opcode = random_between(&rng, 0, WIRE_PRIMITIVE_COUNT);
			const uint32_t choices[] = {wire_primitive_header(opcode, 4 * (count - j)), 0, 0,
				KNOWN_SURFACE, random_next(&rng), random_next(&rng) % 4096};
			words[j] = choices[j ? random_next(&rng) % LENGTH(choices) : 0];
		}
		words[0] -= random_next(&rng) % 2 << 8;
		struct batch batch = batch_of(words, 4 * count);
		struct fault fault = {0};
		batch.images = images;
		if (batch_check(&batch, FORMAT(XRGB8888), resolve, NULL, &fault)) {
			int64_t budget = INT64_MAX;
			assert_true(batch_run(&batch, &BATCH_START, &canvas, NULL, &budget));
			accepted++;
		} else {
			assert_int_not_equal(fault.error, 0);
		}
	}
	assert_true(accepted > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_lengths_are_refused),
		cmocka_unit_test(unknown_primitives_are_refused),
		cmocka_unit_test(bad_paint_is_refused),
		cmocka_unit_test(bad_blits_are_refused),
		cmocka_unit_test(an_empty_batch_is_done_at_once),
		cmocka_unit_test(accepted_noise_is_safe_to_run),
	};
	arena = arena_create(4096);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
