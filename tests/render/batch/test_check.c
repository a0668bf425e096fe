/* Malformed batches are refused by name, and whatever is accepted is safe to run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/path/path.h"
#include "trial.h"

#define KNOWN_SURFACE 7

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

static void assert_primitive_refused(const union primitive *p, uint32_t error, const char *field)
{
	assert_refused(
		p, wire_primitive_size(p->header), error, wire_primitives[opcode_of(p)].name, field);
}

static void bad_paint_is_refused(void **state)
{
	static const struct {
		struct wire_paint paint;
		const char *field;
	} cases[] = {
		{{.blend = WIRE_BLEND_COUNT}, "blend"},
		{{.style = 0x80}, "style"},
		{{.style = BLITD_STYLE_INDEX}, "style"},
		{{.cap = WIRE_CAP_COUNT}, "cap"},
		{{.join = WIRE_JOIN_COUNT}, "join"},
	};
	for (uint32_t opcode = 0; opcode < WIRE_PRIMITIVE_COUNT; opcode++) {
		for (size_t i = 0; is_painted(opcode) && i < LENGTH(cases); i++) {
			union primitive p = random_shape(opcode, FORMAT(XRGB8888), 0);
			p.clear.paint = cases[i].paint;
			assert_primitive_refused(&p, BLITD_ERROR_INVALID, cases[i].field);
		}
	}
}

static void an_index_must_be_in_the_palette(void **state)
{
	union primitive p = {
		.clear = {HEADER(CLEAR, clear), {.color = 15, .style = BLITD_STYLE_INDEX}}};
	assert_int_equal(refusal(p, FORMAT(C4)), 0);
	assert_int_equal(refusal(p, FORMAT(C2)), BLITD_ERROR_INVALID);
	assert_int_equal(refusal(random_gradient(&p), FORMAT(C4)), BLITD_ERROR_INVALID);
}

static void partial_elements_are_refused(void **state)
{
	union primitive p = {wire_primitive_header(WIRE_PRIMITIVE_PIXELS, 24)};
	assert_primitive_refused(&p, BLITD_ERROR_MALFORMED, "points");
	p.header = wire_primitive_header(WIRE_PRIMITIVE_LINES, 24);
	assert_primitive_refused(&p, BLITD_ERROR_MALFORMED, "ends");
	p.header = wire_primitive_header(WIRE_PRIMITIVE_RECTS, 36);
	assert_primitive_refused(&p, BLITD_ERROR_MALFORMED, "rects");
}

static void bad_gradients_are_refused(void **state)
{
	const union primitive good = {
		.words = {(int32_t)wire_primitive_header(WIRE_PRIMITIVE_GRADIENT, 52), 0, 0, 0, 0, 2, 100,
			0, 200, 0, (int32_t)HEADER(CLEAR, clear)}};
	const struct {
		size_t word;
		uint32_t value, error;
		const char *field;
	} cases[] = {
		{0, wire_primitive_header(WIRE_PRIMITIVE_GRADIENT, 40), BLITD_ERROR_MALFORMED, "words"},
		{0, wire_primitive_header(WIRE_PRIMITIVE_GRADIENT, 56), BLITD_ERROR_MALFORMED, "words"},
		{5, 0, BLITD_ERROR_INVALID, "stop_count"},
		{5, 17, BLITD_ERROR_INVALID, "stop_count"},
		{6, ~0U, BLITD_ERROR_INVALID, "words"},
		{8, 99, BLITD_ERROR_INVALID, "words"},
		{8, NUMBER_ONE + 1, BLITD_ERROR_INVALID, "words"},
		{10, wire_primitive_header(WIRE_PRIMITIVE_UNCLIP, 12), BLITD_ERROR_INVALID, "words"},
		{10, wire_primitive_header(WIRE_PRIMITIVE_GRADIENT, 12), BLITD_ERROR_INVALID, "words"},
		{10, HEADER(PIXEL, pixel), BLITD_ERROR_MALFORMED, "x"},
		{12, WIRE_BLEND_COUNT, BLITD_ERROR_INVALID, "blend"},
	};
	assert_int_equal(refusal(good, FORMAT(XRGB8888)), 0);
	for (size_t i = 0; i < LENGTH(cases); i++) {
		union primitive p = good;
		p.words[cases[i].word] = (int32_t)cases[i].value;
		assert_primitive_refused(&p, cases[i].error, cases[i].field);
	}
}

static void vast_smooth_shapes_are_refused(void **state)
{
	for (uint32_t opcode = WIRE_PRIMITIVE_LINE; opcode < WIRE_PRIMITIVE_COUNT; opcode++) {
		if (!is_painted(opcode) || opcode == WIRE_PRIMITIVE_PIXELS)
			continue;
		const char *repeated = strchr(layouts[opcode], '*');
		size_t count = repeated ? 12 : 1 + strlen(layouts[opcode]);
		count += opcode == WIRE_PRIMITIVE_PATH ? 6 : 0;
		union primitive p = {wire_primitive_header(opcode, 4 * count)};
		for (size_t i = 3; i < count; i++)
			p.words[i] = (int32_t)(i * i) << 22;
		if (opcode == WIRE_PRIMITIVE_PATH) {
			p.words[4] = BLITD_STEP_MOVE;
			p.words[7] = BLITD_STEP_LINE;
		}
		assert_int_equal(refusal(p, FORMAT(XRGB8888)), 0);
		p.clear.paint.style = BLITD_STYLE_SMOOTH;
		assert_primitive_refused(&p, BLITD_ERROR_LIMIT, "style");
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
		cmocka_unit_test(an_index_must_be_in_the_palette),
		cmocka_unit_test(partial_elements_are_refused),
		cmocka_unit_test(bad_gradients_are_refused),
		cmocka_unit_test(vast_smooth_shapes_are_refused),
		cmocka_unit_test(bad_blits_are_refused),
		cmocka_unit_test(an_empty_batch_is_done_at_once),
		cmocka_unit_test(accepted_noise_is_safe_to_run),
	};
	rng = random_seeded();
	arena = arena_create(4096);
	assert_true(raster_reserve_paths(1));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
