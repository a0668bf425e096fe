/* Blends and conversions equal pixman's, at every level. */
#include <pixman.h>

#include "property.h"
#include "render/pixel/blend.h"

/* Indexed formats come last: pixman can read C8, but has no way to the nearest entry. */
static const struct {
	const struct wire_format *format;
	pixman_format_code_t code;
} formats[] = {
	{FORMAT(XRGB8888), PIXMAN_x8r8g8b8},
	{FORMAT(ARGB8888), PIXMAN_a8r8g8b8},
	{FORMAT(XBGR8888), PIXMAN_x8b8g8r8},
	{FORMAT(ABGR8888), PIXMAN_a8b8g8r8},
	{FORMAT(RGB888), PIXMAN_r8g8b8},
	{FORMAT(BGR888), PIXMAN_b8g8r8},
	{FORMAT(RGB565), PIXMAN_r5g6b5},
	{FORMAT(BGR565), PIXMAN_b5g6r5},
	{FORMAT(XRGB1555), PIXMAN_x1r5g5b5},
	{FORMAT(A8), PIXMAN_a8},
	{&(const struct wire_format){"RGB332", 0, 8, 0xe0, 0x1c, 0x3, 0}, PIXMAN_r3g3b2},
	{&(const struct wire_format){"ARGB4444", 0, 16, 0xf00, 0xf0, 0xf, 0xf000}, PIXMAN_a4r4g4b4},
	{&(const struct wire_format){"BGRX8888", 0, 32, 0xff00, 0xff0000, 0xff000000, 0},
		PIXMAN_b8g8r8x8},
	{FORMAT(C8), PIXMAN_c8},
};

#define SOURCES ((int)LENGTH(formats))
#define TARGETS (SOURCES - 1)

static const struct {
	uint8_t blend;
	pixman_op_t op;
} blends[] = {
	{BLITD_BLEND_OVER, PIXMAN_OP_OVER},
	{BLITD_BLEND_COPY, PIXMAN_OP_SRC},
	{BLITD_BLEND_ADD, PIXMAN_OP_ADD},
	{BLITD_BLEND_MULTIPLY, PIXMAN_OP_MULTIPLY},
};

#define BLENDS ((int)LENGTH(blends))

static pixman_image_t *solid(uint32_t color)
{
	return pixman_image_create_solid_fill(&(pixman_color_t){(color >> 16 & 0xff) * 257,
		(color >> 8 & 0xff) * 257, (color & 0xff) * 257, (color >> 24) * 257});
}

static pixman_image_t *wrap(const struct image *image)
{
	static pixman_indexed_t indexed;
	size_t i = 0;
	while (formats[i].format != image->format)
		i++;
	pixman_image_t *wrapped = pixman_image_create_bits(
		formats[i].code, image->width, image->height, (uint32_t *)image->data, (int)image->pitch);
	if (format_indexed(image->format)) {
		memcpy(indexed.rgba, image->palette->colors, sizeof(indexed.rgba));
		pixman_image_set_indexed(wrapped, &indexed);
	}
	return wrapped;
}

/* Frees `source` and `mask`. */
static void composite(pixman_image_t *target, struct rect area, pixman_image_t *source,
	pixman_image_t *mask, struct rect crop, pixman_op_t op)
{
	pixman_image_composite32(op, source, mask, target, crop.x0, crop.y0, 0, 0, area.x0, area.y0,
		rect_width(area), rect_height(area));
	pixman_image_unref(source);
	if (mask)
		pixman_image_unref(mask);
}

static void draw(const struct image *to, struct rect area, pixman_image_t *source,
	pixman_image_t *mask, struct rect crop, pixman_op_t op)
{
	pixman_image_t *target = wrap(to);
	composite(target, area, source, mask, crop, op);
	pixman_image_unref(target);
}

/* To pixman a mask is black, so it paints white through it. */
static pixman_image_t *source_of(const struct image *image)
{
	if (image->format != FORMAT(A8))
		return wrap(image);
	pixman_image_t *white =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, image->width, image->height, NULL, 0);
	struct rect all = image_bounds(image);
	composite(white, all, solid(UINT32_MAX), wrap(image), all, PIXMAN_OP_SRC);
	return white;
}

/* Each call takes the next combination, so that none is left out. */
static void colors_equal_pixman(void)
{
	static int turn;
	struct image actual = random_target(formats[turn / BLENDS % TARGETS].format);
	struct image expected = clone_picture(arenas[1], &actual);
	struct rect area = random_area(&actual);
	uint32_t color = random_color();
	int blend = turn++ % BLENDS;

	blend_color(&actual, area, color, blends[blend].blend);
	draw(&expected, area, solid(color), NULL, area, blends[blend].op);
	assert_true(same_picture(&actual, &expected));
}

static void images_equal_pixman(void)
{
	static int turn;
	struct image actual = random_target(formats[turn / BLENDS % TARGETS].format);
	struct image expected = clone_picture(arenas[1], &actual);
	struct image source = random_picture(&rng, arenas[2],
		formats[turn / BLENDS / TARGETS % SOURCES].format, actual.width, actual.height);
	struct rect area = random_area(&actual);
	struct rect crop = random_place(&source, rect_width(area), rect_height(area));
	uint8_t opacity = random_opacity();
	int blend = turn++ % BLENDS;

	blend_image(&actual, area, &source, crop.x0, crop.y0, blends[blend].blend, opacity);
	draw(&expected, area, source_of(&source),
		opacity == 255 ? NULL : solid((uint32_t)opacity << 24), crop, blends[blend].op);
	assert_true(same_picture(&actual, &expected));
}

static void coverage_equals_a_mask(void)
{
	static int turn;
	struct image actual = random_target(formats[turn / BLENDS % TARGETS].format);
	struct image expected = clone_picture(arenas[1], &actual);
	struct rect area = random_place(&actual, random_between(&rng, 1, actual.width), 1);
	struct image mask = random_picture(&rng, arenas[2], FORMAT(A8), rect_width(area), 1);
	uint32_t color = random_color();
	int blend = turn++ % BLENDS;

	/* Under SRC, pixman clears what the mask leaves out. */
	if (blends[blend].op == PIXMAN_OP_SRC)
		return;
	blend_color_row(&actual, area.x0, area.y0, mask.width, color, mask.data, blends[blend].blend);
	draw(&expected, area, solid(color), wrap(&mask), area, blends[blend].op);
	assert_true(same_picture(&actual, &expected));
}

static void levels_are_chosen_by_name(void **state)
{
	const char *best = NULL;
	for (size_t i = 0; simd_available(i); i++)
		best = simd_available(i);
	assert_true(simd_select("auto"));
	assert_string_equal(simd_selected(), best);
	assert_false(simd_select("mmx"));
	assert_string_equal(simd_selected(), best);
	assert_true(simd_select("none"));
	assert_string_equal(simd_selected(), "none");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(levels_are_chosen_by_name),
		PROPERTY(colors_equal_pixman, 20 * BLENDS * TARGETS),
		PROPERTY(images_equal_pixman, 4 * BLENDS * TARGETS * SOURCES),
		PROPERTY(coverage_equals_a_mask, 20 * BLENDS * TARGETS),
	};
	return cmocka_run_group_tests(tests, set_up, NULL);
}
