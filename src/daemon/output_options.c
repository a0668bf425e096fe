/* --output NAME:key=value,...: settings for one connector, whenever it comes. */
#include <stdlib.h>
#include <string.h>

#include "daemon/options.h"
#include "util/fixed.h"

#define REFUSE(fault, ...) FAIL(fault, BLITD_ERROR_INVALID, NULL, __VA_ARGS__)
#define LONGEST_IDLE 86400 /* seconds */

/* Reads `count` numbers from `least` to `most`, with colons between them. */
static bool read_numbers(const char *text, double *numbers, int count, double least, double most)
{
	for (int i = 0; i < count; i++) {
		char *end;
		numbers[i] = strtod(text, &end);
		if (end == text || *end != (i + 1 < count ? ':' : '\0') ||
			!(numbers[i] >= least && numbers[i] <= most))
			return false;
		text = end + 1;
	}
	return true;
}

static bool set_key(struct options *own, const char *key, const char *text, struct fault *fault)
{
	union value *values = own->settings.values;
	double n[4];
	if (strcmp(key, "position") == 0) {
		if (!read_numbers(text, n, 2, -SETTINGS_MAX_POSITION, SETTINGS_MAX_POSITION))
			return REFUSE(fault, "position cannot be '%.100s'; give X:Y, such as 1920:0", text);
		values[BLITD_PROPERTY_POSITION] = (union value){.word = {(int)n[0], (int)n[1]}};
	} else if (strcmp(key, "margin") == 0) {
		if (!read_numbers(text, n, 4, 0, BLITD_MAX_SIDE))
			return REFUSE(fault, "margin cannot be '%.100s'; give LEFT:TOP:RIGHT:BOTTOM", text);
		values[BLITD_PROPERTY_MARGIN] =
			(union value){.word = {(int)n[0], (int)n[1], (int)n[2], (int)n[3]}};
	} else if (strcmp(key, "idle") == 0) {
		if (!read_numbers(text, n, 1, 0, LONGEST_IDLE))
			return REFUSE(
				fault, "idle cannot be '%.100s'; give seconds, up to %d", text, LONGEST_IDLE);
		values[BLITD_PROPERTY_IDLE].time = (int64_t)(n[0] * SECOND);
	} else if (!options_set_for_output(own, key, text, fault)) {
		return false;
	} else if (strcmp(key, "mode") == 0) {
		values[BLITD_PROPERTY_MODE] = (union value){
			.word = {own->display.width, own->display.height, (int32_t)own->display.refresh}};
	}
	return true;
}

static struct named_settings *entry_for(struct options *options, const char *name)
{
	for (size_t i = 0; i < options->named_count; i++)
		if (strcmp(options->named[i].name, name) == 0)
			return &options->named[i];
	struct named_settings *named = &options->named[options->named_count++];
	snprintf(named->name, sizeof(named->name), "%s", name);
	named->settings = options->settings;
	return named;
}

static bool read_output(struct options *options, const char *word, struct fault *fault)
{
	char text[256], *rest = text;
	bool fits = snprintf(text, sizeof(text), "%s", word) < (int)sizeof(text);
	const char *name = strsep(&rest, ":");
	if (!fits || !rest || !*name || strlen(name) >= sizeof(options->named->name))
		return REFUSE(fault,
			"--output cannot be '%.100s'; give NAME:key=value,... such as DSI-1:rotate=90", word);

	struct named_settings *named = entry_for(options, name);
	struct options own = {.settings = named->settings};
	while (rest) {
		char *value = strsep(&rest, ",");
		const char *key = strsep(&value, "=");
		if (*key && !set_key(&own, key, value ? value : "", fault))
			return false;
	}
	named->settings = own.settings;
	return settings_check(own.settings.values, "", '=', fault);
}

bool options_read_outputs(struct options *options, struct fault *fault)
{
	options->named_count = 0;
	for (size_t i = 0; i < LENGTH(options->outputs) && options->outputs[i]; i++)
		if (!read_output(options, options->outputs[i], fault))
			return false;
	return true;
}
