/* Arguments that libblitd refuses by itself, and the handles that a failed call leaves. */
#include <blitd-image.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

static void expect_refusal(struct blitd *blitd, enum blitd_error code, const char *fix)
{
	expect_text(show_refused(blitd, code)->message, fix);
	show(blitd);
}

static void each_mistake_is_told_by_the_commit(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *surface = blitd_surface_create(blitd, NULL, 4, 4, BLITD_FORMAT_ARGB8888);
	struct blitd_object *text = blitd_object_create(blitd, NULL, BLITD_KIND_TEXT);
	show(blitd);

	char *novel = calloc(1, BLITD_MAX_STRING + 2);
	memset(novel, 'a', BLITD_MAX_STRING + 1);
	blitd_set_string(text, BLITD_PROPERTY_TEXT, novel);
	expect_refusal(blitd, BLITD_ERROR_LIMIT, "give at most");
	const struct blitd_extent *extent;
	assert_int_equal(blitd_measure(blitd, novel, NULL, &extent), BLITD_REFUSED);
	free(novel);

	blitd_set_int(text, (enum blitd_property)9999, 1);
	expect_refusal(blitd, BLITD_ERROR_INVALID, "enum blitd_property");
	blitd_set_number(text, BLITD_PROPERTY_X, 1);
	expect_refusal(blitd, BLITD_ERROR_INVALID, "use the call for its type");

	struct blitd_pixels no_pitch = {&(uint32_t){0}, 1, 1, 0, BLITD_FORMAT_ARGB8888};
	assert_int_equal(blitd_upload(surface, 0, 0, &no_pitch), BLITD_REFUSED);
	expect_refusal(blitd, BLITD_ERROR_INVALID, "pitch");
}

static void an_upload_that_cannot_lock_fails_the_commit(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_pixels dot = {&(uint32_t){0}, 1, 1, 4, BLITD_FORMAT_ARGB8888};
	assert_int_equal(blitd_upload(blitd_surface_find(blitd, "absent"), 0, 0, &dot), BLITD_REFUSED);
	expect_refusal(blitd, BLITD_ERROR_NOT_FOUND, "absent");
}

static void a_picture_that_is_not_there_gives_no_surface(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	struct blitd_surface *surface;
	char error[256];
	assert_int_not_equal(
		blitd_image_load(blitd, "a", "absent.png", &surface, error, sizeof(error)), BLITD_IMAGE_OK);
	assert_null(surface);
	expect_text(error, "absent.png");
	show(blitd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DAEMON(each_mistake_is_told_by_the_commit),
		WITH_DAEMON(an_upload_that_cannot_lock_fails_the_commit),
		WITH_DAEMON(a_picture_that_is_not_there_gives_no_surface),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
