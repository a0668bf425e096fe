/* --output NAME:key=value,... and [output NAME]: settings for one connector, whenever it comes. */
#include <stdlib.h>
#include <string.h>

#include "daemon/options.h"
#include "util/fixed.h"

#define REFUSE(fault, ...) FAIL(fault, BLITD_ERROR_INVALID, NULL, __VA_ARGS__)
#define LONGEST_IDLE 86400 /* seconds */

/* Reads `count` numbers from `least` to `most`, with colons or commas between them. */
static bool read_numbers(const char *text, double *numbers, int count, double least, double most)
{
	for (int i = 0; i < count; i++) {
		char *end;
		numbers[i] = strtod(text, &end);
		if (end == text || !(numbers[i] >= least && numbers[i] <= most))
			return false;
		end += strspn(end, " ");
		if (i + 1 < count ? *end != ':' && *end != ',' : *end)
			return false;
		text = end + 1;
	}
	return true;
}

bool options_is_only_for_outputs(const char *key)
{
	return strcmp(key, "position") == 0 || strcmp(key, "margin") == 0 || strcmp(key, "idle") == 0;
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

static struct named_settings *entry_for(
	struct options *options, const char *name, struct fault *fault)
{
	for (size_t i = 0; i < options->named_count; i++)
		if (strcasecmp(options->named[i].name, name) == 0)
			return &options->named[i];
	if (options->named_count == LENGTH(options->named)) {
		fault_set(fault, BLITD_ERROR_INVALID, NULL,
			"%.100s is one output too many; name at most %d", name, SCENE_MAX_VIEWS);
		return NULL;
	}
	if (strlen(name) >= sizeof(options->named->name) || strpbrk(name, " \t")) {
		fault_set(fault, BLITD_ERROR_INVALID, NULL,
			"no output can be named '%.100s'; blitctl status lists the names", name);
		return NULL;
	}
	struct named_settings *named = &options->named[options->named_count++];
	snprintf(named->name, sizeof(named->name), "%s", name);
	named->settings = options->settings;
	return named;
}

/* A value that `yields` to the command line is still checked. */
static bool set_named(struct options *options, struct named_settings *named, const char *key,
	const char *value, bool yields, struct fault *fault)
{
	struct options own = {.settings = named->settings};
	if (!set_key(&own, key, value, fault))
		return false;
	if (!yields || !options_given(options, key))
		named->settings = own.settings;
	return true;
}

static bool read_output(struct options *options, const char *word, bool yields, struct fault *fault)
{
	char text[256], *rest = text;
	bool fits = snprintf(text, sizeof(text), "%s", word) < (int)sizeof(text);
	const char *name = strsep(&rest, ":");
	if (!fits || !rest || !*name)
		return REFUSE(fault,
			"--output cannot be '%.100s'; give NAME:key=value,... such as DSI-1:rotate=90", word);

	struct named_settings *named = entry_for(options, name, fault);
	while (named && rest) {
		char *value = strsep(&rest, ",");
		const char *key = strsep(&value, "=");
		if (*key && !set_named(options, named, key, value ? value : "", yields, fault))
			return false;
	}
	return named;
}

bool options_set_output_key(struct options *options, const char *name, const char *key,
	const char *value, struct fault *fault)
{
	struct named_settings *named = entry_for(options, name, fault);
	return named && set_named(options, named, key, value, true, fault);
}

bool options_read_output_key(struct options *options, const char *value, struct fault *fault)
{
	return read_output(options, value, true, fault);
}

bool options_read_outputs(struct options *options, struct fault *fault)
{
	for (size_t i = 0; i < LENGTH(options->outputs) && options->outputs[i]; i++)
		if (!read_output(options, options->outputs[i], false, fault))
			return false;
	return true;
}
