/* The screenshot and status commands. */
#include <blitd-image.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "answer.h"
#include "command.h"
#include "failure.h"
#include "number.h"

bool command_screenshot(struct session *session, struct args *args, GError **error)
{
	const char *path = args_next(args);
	const char *output = args_value(args, "output", NULL);
	const char *source = args_value(args, "source", "picture");
	bool is_scanout = strcmp(source, "scanout") == 0;
	if (!is_scanout && strcmp(source, "picture") != 0)
		return fail(error, STATUS_USAGE, "unknown source '%s'; use picture or scanout", source);
	struct blitd *blitd = args_check(args, error) ? session_query(session, error) : NULL;
	if (!blitd)
		return false;

	struct blitd_pixels pixels;
	enum blitd_result result = blitd_screenshot(
		blitd, output, is_scanout ? BLITD_SOURCE_SCANOUT : BLITD_SOURCE_PICTURE, &pixels);
	if (!session_check(session, result, error))
		return false;
	char cause[BLITD_ERROR_SIZE + PATH_MAX];
	return blitd_image_save_png_with_palette(
			   &pixels, blitd_screenshot_palette(blitd), path, cause, sizeof(cause)) ||
		fail(error, STATUS_REFUSED, "%s", cause);
}

static struct json_object *output_to_json(const struct blitd_output *output)
{
	g_autoptr(GString) hertz = g_string_new(NULL);
	number_print_fixed(hertz, (int32_t)output->refresh, 1000);

	struct json_object *json = json_object_new_object();
	answer_add_text(json, "name", output->name);
	answer_add_text(json, "backend", output->backend);
	answer_add_text(json, "state", answer_name(blitd_output_state_name(output->state)));
	answer_add_int(json, "x", output->x);
	answer_add_int(json, "y", output->y);
	answer_add_int(json, "width", output->width);
	answer_add_int(json, "height", output->height);
	answer_add_int(json, "pitch", output->pitch);
	answer_add_text(json, "format", answer_format_name(output->format));
	json_object_object_add(
		json, "refresh", json_object_new_double_s(output->refresh / 1000.0, hertz->str));
	return json;
}

static struct json_object *counters_to_json(const struct blitd_status *status)
{
	struct json_object *json = json_object_new_object();
	answer_add_int(json, "frames", (int64_t)status->frames);
	answer_add_int(json, "pixels_composed", (int64_t)status->pixels_composed);
	answer_add_int(json, "wakeups", (int64_t)status->wakeups);
	answer_add_int(json, "fps", status->fps);
	answer_add_text(json, "simd", status->simd);
	answer_add_int(json, "clients", status->clients);
	answer_add_int(json, "objects", status->objects);
	return json;
}

static void print_status_json(const struct blitd_status *status, const struct blitd_output *output)
{
	struct json_object *outputs = json_object_new_array();
	for (; output; output = output->next)
		json_object_array_add(outputs, output_to_json(output));
	struct json_object *json = counters_to_json(status);
	json_object_object_add(json, "outputs", outputs);
	answer_print_json(json);
	putchar('\n');
}

static void print_status(const struct blitd_status *status, const struct blitd_output *output)
{
	struct json_object *counters = counters_to_json(status);
	struct json_object_iter counter;
	json_object_object_foreachC(counters, counter)
	{
		printf("%-16s %s\n", counter.key, json_object_get_string(counter.val));
	}
	json_object_put(counters);

	for (; output; output = output->next)
		printf("%-16s %s: %dx%d at %d,%d, %g Hz, %s, pitch %" PRIu32 ", %s, %s\n", "output",
			output->name, output->width, output->height, output->x, output->y,
			output->refresh / 1000.0, answer_format_name(output->format), output->pitch,
			output->backend, answer_name(blitd_output_state_name(output->state)));
}

bool command_status(struct session *session, struct args *args, GError **error)
{
	bool as_json = args_flag(args, "--json");
	struct blitd *blitd = args_check(args, error) ? session_query(session, error) : NULL;
	const struct blitd_status *status;
	if (!blitd || !session_check(session, blitd_status(blitd, &status), error))
		return false;
	if (as_json)
		print_status_json(status, blitd_outputs(blitd));
	else
		print_status(status, blitd_outputs(blitd));
	return true;
}
