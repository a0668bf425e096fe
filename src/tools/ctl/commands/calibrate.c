/*
 * The calibrate command. libinput's matrix maps onto the panel as it is scanned out, so each target
 * is looked for in the scanout buffer: that allows for rotation, scaling and margins at once.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tools/ctl/commands/command.h"
#include "tools/ctl/commands/matrix.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/number.h"

static const double places[][2] = {
	{0.125, 0.125}, {0.875, 0.125}, {0.875, 0.875}, {0.125, 0.875}, {0.5, 0.5}};

struct calibration {
	struct session *session;
	const char *output;
	int64_t timeout;
	struct blitd_object *cover, *target;
	char *device;
};

static void create_objects(struct calibration *run)
{
	struct blitd *blitd = run->session->blitd;
	run->cover = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_set_color(run->cover, BLITD_PROPERTY_COLOR, 0xff000000);
	blitd_set_length(run->cover, BLITD_PROPERTY_WIDTH, 1, 0);
	blitd_set_length(run->cover, BLITD_PROPERTY_HEIGHT, 1, 0);
	blitd_set_int(run->cover, BLITD_PROPERTY_INPUT, BLITD_INPUT_TOUCH);

	run->target = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_set_color(run->target, BLITD_PROPERTY_COLOR, 0xff00ff00);
	blitd_set_length(run->target, BLITD_PROPERTY_WIDTH, 0, 10);
	blitd_set_length(run->target, BLITD_PROPERTY_HEIGHT, 0, 10);
	blitd_set_point(run->target, BLITD_PROPERTY_ANCHOR, 0.5, 0.5);

	struct blitd_object *both[] = {run->cover, run->target};
	for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
		blitd_set_int(both[i], BLITD_PROPERTY_Z, blitd_property_info(BLITD_PROPERTY_Z)->max);
		if (run->output)
			blitd_set_string(both[i], BLITD_PROPERTY_OUTPUT, run->output);
	}
}

/* The middle of what is green, as fractions of the picture. */
static bool find_target(const struct blitd_pixels *pixels, const uint32_t *palette, double at[2])
{
	const struct blitd_format_info *format = blitd_format_info(pixels->format);
	size_t bytes = format ? format->bits / 8 : 0;
	double sum_x = 0, sum_y = 0, count = 0;
	for (int32_t y = 0; bytes && y < pixels->height; y++) {
		const char *row = (const char *)pixels->data + (size_t)y * pixels->pitch;
		for (int32_t x = 0; x < pixels->width; x++) {
			uint32_t pixel = 0;
			memcpy(&pixel, row + (size_t)x * bytes, bytes);
			uint32_t color = palette ? palette[pixel & 0xff] : blitd_unpack_color(format, pixel);
			if ((color & 0x808080) != 0x008000)
				continue;
			sum_x += x + 0.5;
			sum_y += y + 0.5;
			count++;
		}
	}
	if (count == 0)
		return false;
	at[0] = sum_x / count / pixels->width;
	at[1] = sum_y / count / pixels->height;
	return true;
}

static bool show_target(
	struct calibration *run, const double place[2], double at[2], GError **error)
{
	struct blitd *blitd = run->session->blitd;
	blitd_set_length(run->target, BLITD_PROPERTY_X, place[0], 0);
	blitd_set_length(run->target, BLITD_PROPERTY_Y, place[1], 0);
	struct blitd_pixels pixels;
	if (!session_check(run->session, blitd_show(blitd), error) ||
		!session_check(run->session,
			blitd_screenshot(blitd, run->output, BLITD_SOURCE_SCANOUT, &pixels), error))
		return false;
	return find_target(&pixels, blitd_screenshot_palette(blitd), at) ||
		fail(error, STATUS_REFUSED,
			"the green target is not on screen; check that the output is active, and in colour");
}

static bool take_touch(struct calibration *run, double at[2], GError **error)
{
	int64_t deadline = g_get_monotonic_time() + run->timeout / 1000;
	for (int64_t left; (left = (deadline - g_get_monotonic_time()) / 1000) > 0;) {
		const struct blitd_event *event =
			blitd_next_event(run->session->blitd, (int)MIN(left, INT32_MAX));
		if (event && event->type == BLITD_EVENT_DISCONNECTED)
			return fail(error, STATUS_NO_DAEMON, "%s", event->failure->message);
		const struct blitd_input_event *input = event ? event->input : NULL;
		/* Neither a mouse nor injected input has a place on a device. */
		if (!input || input->action != BLITD_ACTION_DOWN ||
			(input->device_x == 0 && input->device_y == 0))
			continue;
		if (!run->device)
			run->device = g_strdup(input->device);
		if (strcmp(run->device, input->device) != 0)
			return fail(error, STATUS_REFUSED, "two devices were touched; use one throughout");
		at[0] = input->device_x;
		at[1] = input->device_y;
		return true;
	}
	return fail(
		error, STATUS_REFUSED, "no touch came in time; touch the target, or raise timeout=");
}

static void print_rule(char *device, double matrix[2][3])
{
	/* A rule matches by pattern, in which ? stands for whatever could not be written plainly. */
	g_strcanon(device, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " ()+,-./:_", '?');
	printf("ACTION!=\"remove\", KERNEL==\"event*\", ATTRS{name}==\"%s\", "
		   "ENV{LIBINPUT_CALIBRATION_MATRIX}=\"",
		device);
	for (int i = 0; i < 6; i++) {
		char text[G_ASCII_DTOSTR_BUF_SIZE];
		/* Adding zero turns -0 into 0. */
		double rounded = round(matrix[i / 3][i % 3] * 1e5) / 1e5 + 0.0;
		printf("%s%s", g_ascii_formatd(text, sizeof(text), "%.5f", rounded), i < 5 ? " " : "\"\n");
	}
}

static bool calibrate(struct calibration *run, GError **error)
{
	struct sample samples[G_N_ELEMENTS(places)];
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		if (!show_target(run, places[i], samples[i].panel, error))
			return false;
		printf("# Touch the green target (%zu of %zu).\n", i + 1, G_N_ELEMENTS(places));
		fflush(stdout);
		if (!take_touch(run, samples[i].device, error))
			return false;
	}
	double matrix[2][3];
	if (!matrix_fit(samples, G_N_ELEMENTS(samples), matrix))
		return fail(error, STATUS_REFUSED,
			"the touches do not fit the targets; try again, and touch the middle of each once");
	print_rule(run->device, matrix);
	return true;
}

bool command_calibrate(struct session *session, struct args *args, GError **error)
{
	struct calibration run = {.session = session, .output = args_value(args, "output", NULL)};
	if (!number_parse_time(args_value(args, "timeout", "30s"), &run.timeout, error))
		return fail_in(error, "timeout");
	if (session->begun)
		return fail(error, STATUS_USAGE, "calibrate cannot follow begin; commit first");
	if (!args_check(args, error) || !session_query(session, error))
		return false;
	create_objects(&run);
	bool done = calibrate(&run, error);
	g_free(run.device);
	if (!done)
		return false;
	blitd_object_remove(run.cover);
	blitd_object_remove(run.target);
	return session_commit(session, error);
}
