/* Drawings, text, logical sizes and overlaps. */
#include "fixture.h"

#define RED BLITD_PAINT(0xffff0000)

static void a_transaction_replaces_the_batch(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *drawing = blitd_object_create(blitd, NULL, BLITD_KIND_DRAWING);
	struct blitd_canvas *canvas = blitd_object_canvas(drawing);
	blitd_draw_pixel(canvas, RED, 1, 1);
	blitd_move(drawing, 10, 0);
	blitd_object_create(blitd, "between", BLITD_KIND_GROUP);
	blitd_draw_pixel(canvas, RED, 2, 2);
	EXPECT_PIXELS(blitd, {11, 1, 0xff0000}, {12, 2, 0xff0000});
	blitd_draw_pixel(canvas, RED, 4, 4);
	blitd_discard(blitd);
	EXPECT_PIXELS(blitd, {11, 1, 0xff0000}, {14, 4, 0});
	blitd_draw_pixel(canvas, RED, 3, 3);
	EXPECT_PIXELS(blitd, {11, 1, 0}, {13, 3, 0xff0000});
	blitd_draw_pixel(canvas, RED, 5, 5);
	blitd_unset(drawing, BLITD_PROPERTY_BATCH);
	EXPECT_PIXELS(blitd, {13, 3, 0}, {15, 5, 0});
	blitd_draw_pixel(canvas, RED, 6, 6);
	blitd_object_remove(drawing);
	blitd_object_release(drawing);
	EXPECT_PIXELS(blitd, {16, 6, 0});
}

static void a_batch_blits_a_surface_that_is_released_at_once(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *drawing = blitd_object_create(blitd, NULL, BLITD_KIND_DRAWING);
	for (int i = 0; i < 2; i++) {
		struct blitd_surface *dot = blitd_surface_create(blitd, NULL, 1, 1, BLITD_FORMAT_XRGB8888);
		blitd_draw_clear(blitd_surface_canvas(dot), BLITD_PAINT(0xff000010 + (uint32_t)i));
		blitd_draw_blit(blitd_object_canvas(drawing), dot, i, 0, NULL);
		blitd_surface_release(dot);
	}
	blitd_object_release(drawing);
	EXPECT_PIXELS(blitd, {0, 0, 0x10}, {1, 0, 0x11});
}

static void a_batch_spans_packets_up_to_its_limit(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_canvas *canvas =
		blitd_object_canvas(blitd_object_create(blitd, NULL, BLITD_KIND_DRAWING));
	enum {
		COUNT = 20000
	};
	static double points[COUNT * 2]; /* An initialiser would cost clang's analyser minutes. */
	points[COUNT * 2 - 2] = 7;
	points[COUNT * 2 - 1] = 9;
	blitd_draw_pixels(canvas, RED, points, COUNT);
	EXPECT_PIXELS(blitd, {7, 9, 0xff0000}, {0, 0, 0xff0000}, {1, 1, 0});
	for (int i = 0; i <= BLITD_MAX_MESSAGE / (COUNT * 8); i++)
		blitd_draw_pixels(canvas, RED, points, COUNT);
	assert_string_equal(show_refused(blitd, BLITD_ERROR_LIMIT)->field, "batch");
	EXPECT_PIXELS(blitd, {7, 9, 0xff0000});
}

static void a_refused_batch_has_the_mark_of_its_drawing_calls(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_mark(blitd, 4);
	blitd_draw_clear(blitd_object_canvas(box), RED);
	blitd_mark(blitd, 5);
	assert_int_equal(show_refused(blitd, BLITD_ERROR_INVALID)->mark, 4);
}

static void overlaps_are_found_by_box_or_by_pixel(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const char *names[] = {"apart", "touching", "asked"};
	struct blitd_object *drawings[3];
	for (int i = 0; i < 3; i++) {
		drawings[i] = blitd_object_create(blitd, names[i], BLITD_KIND_DRAWING);
		blitd_draw_circle(
			blitd_object_canvas(drawings[i]), RED, 20 + i * i * 4, 20 + i * i * 4, 10);
	}
	show(blitd);
	const struct blitd_overlap *found;
	assert_int_equal(blitd_overlaps(drawings[2], 0, &found), BLITD_OK);
	assert_string_equal(found->name, "apart");
	assert_ptr_equal(found->next->object, drawings[1]);
	assert_null(found->next->next);
	assert_int_equal(blitd_overlaps(drawings[2], BLITD_OVERLAP_BY_PIXEL, &found), BLITD_OK);
	assert_string_equal(found->name, "touching");
	assert_null(found->next);
}

static void a_logical_size_enlarges_children(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_object *group = blitd_object_create(blitd, NULL, BLITD_KIND_GROUP);
	blitd_set_size(group, BLITD_PROPERTY_LOGICAL_SIZE, WIDTH / 4, HEIGHT / 4);
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_set_object(box, BLITD_PROPERTY_PARENT, group);
	blitd_move(box, 10, 5);
	EXPECT_PIXELS(blitd, {39, 20, 0}, {40, 19, 0}, {40, 20, 0xffffff});
}

static void a_key_finds_every_property_that_has_it(void **state)
{
	const struct blitd_property_info *info = blitd_property_by_key("size");
	assert_int_equal(info->property, BLITD_PROPERTY_LOGICAL_SIZE);
	info = blitd_property_next_by_key(info);
	assert_int_equal(info->property, BLITD_PROPERTY_FONT_SIZE);
	assert_null(blitd_property_next_by_key(info));
}

static struct blitd_extent measure(
	struct blitd *blitd, const char *text, const struct blitd_text *options)
{
	const struct blitd_extent *extent;
	assert_int_equal(blitd_measure(blitd, text, options, &extent), BLITD_OK);
	return *extent;
}

static void measuring_follows_the_options(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const char *words = "ill ill ill";
	struct blitd_extent plain = measure(blitd, words, NULL);
	assert_int_equal(plain.lines, 1);
	assert_in_range(plain.baseline, 12, plain.height - 1);
	assert_int_equal(measure(blitd, words, BLITD_TEXT(.font_size = 24)).width, plain.width);
	assert_true(measure(blitd, words, BLITD_TEXT(.font = "Monospace")).width > plain.width);
	assert_int_equal(measure(blitd, words, BLITD_TEXT(.width = plain.width / 2)).lines, 3);
	assert_int_equal(
		measure(blitd, words, BLITD_TEXT(.width = plain.width / 2, .lines = 2)).lines, 2);
	const struct blitd_extent *extent;
	assert_int_equal(blitd_measure(blitd, "\xff", NULL, &extent), BLITD_REFUSED);
	assert_int_equal(
		blitd_measure(blitd, words, BLITD_TEXT(.font_size = 1e9), &extent), BLITD_REFUSED);
}

/* A full block is ink from side to side of its cell. */
static void text_is_drawn_where_it_was_measured(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const struct blitd_text *style =
		BLITD_TEXT(.font = "Monospace", .font_size = 40, .width = 200, .align = BLITD_ALIGN_RIGHT);
	struct blitd_extent size =
		measure(blitd, "█", BLITD_TEXT(.font = "Monospace", .font_size = 40));
	struct blitd_canvas *canvases[] = {
		blitd_surface_canvas(blitd_screen(blitd, NULL, NULL, NULL)),
		blitd_object_canvas(blitd_object_create(blitd, NULL, BLITD_KIND_DRAWING)),
	};
	for (int i = 0; i < 2; i++) {
		int left = 210 - size.width, middle = i * 100 + size.height / 2;
		blitd_draw_text(canvases[i], RED, 10, i * 100, "█", style);
		EXPECT_PIXELS(blitd, {left - 3, middle, 0}, {left + 3, middle, 0xff0000},
			{207, middle, 0xff0000}, {213, middle, 0});
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(a_transaction_replaces_the_batch),
		WITH_DAEMON(a_batch_blits_a_surface_that_is_released_at_once),
		WITH_DAEMON(a_batch_spans_packets_up_to_its_limit),
		WITH_DAEMON(a_refused_batch_has_the_mark_of_its_drawing_calls),
		WITH_DAEMON(overlaps_are_found_by_box_or_by_pixel),
		WITH_DAEMON(a_logical_size_enlarges_children),
		cmocka_unit_test(a_key_finds_every_property_that_has_it),
		WITH_DAEMON(measuring_follows_the_options),
		WITH_DAEMON(text_is_drawn_where_it_was_measured),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
