/* New options for displays that are running, and that administrators may have set meanwhile. */
#include <string.h>

#include "daemon/displays.h"

static const struct named_settings *find(
	const struct named_settings *list, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(list[i].name, name) == 0)
			return &list[i];
	return NULL;
}

/* Drafts just the values that the new options give differently for that output. */
static void draft_changes(struct settings *settings, const char *name,
	const struct displays *displays, const struct options *options)
{
	const struct named_settings *was = find(displays->named_initial, displays->named_count, name);
	const struct named_settings *is = find(options->named, options->named_count, name);
	const union value *old = was ? was->settings.values : displays->initial.values;
	const union value *new = is ? is->settings.values : options->settings.values;
	for (size_t id = 0; id < WIRE_PROPERTY_COUNT; id++) {
		bool same = memcmp(old[id].word, new[id].word, sizeof(old[id].word)) == 0;
		settings->draft[id] = same ? settings->values[id] : new[id];
	}
}

/* What each output that the new options name will get when it comes. */
static bool plan_named(struct named_settings *plan, const struct displays *displays,
	const struct options *options, struct fault *fault)
{
	for (size_t i = 0; i < options->named_count; i++) {
		const char *name = options->named[i].name;
		const struct named_settings *known = find(displays->named, displays->named_count, name);
		struct settings *settings = &plan[i].settings;
		memcpy(plan[i].name, name, sizeof(plan[i].name));
		*settings = known ? known->settings : displays->common;
		draft_changes(settings, name, displays, options);
		memcpy(settings->values, settings->draft, sizeof(settings->values));
		if (!settings_check(settings->values, "", '=', fault))
			return false;
	}
	return true;
}

bool displays_reconfigure(
	struct displays *displays, const struct options *options, struct fault *fault)
{
	struct named_settings plan[SCENE_MAX_VIEWS];
	if (!plan_named(plan, displays, options, fault))
		return false;
	draft_changes(&displays->common, "", displays, options);
	for (size_t i = 0; i < displays->named_count; i++)
		draft_changes(&displays->named[i].settings, displays->named[i].name, displays, options);
	for (size_t i = 0; i < MAX(displays->count, 1); i++)
		draft_changes(&displays->all[i].settings, displays->all[i].view.name, displays, options);
	displays_for_each_present (display, displays)
		display->roused |= display->settings.draft[BLITD_PROPERTY_IDLE].time !=
			display->settings.values[BLITD_PROPERTY_IDLE].time;
	displays->drafted = true;
	bool accepted = displays_prepare(displays, fault);
	displays_end(displays, accepted);
	if (!accepted)
		return false;

	displays->layout = options->layout;
	displays->initial = options->settings;
	displays->named_count = options->named_count;
	memcpy(displays->named, plan, options->named_count * sizeof(*plan));
	memcpy(displays->named_initial, options->named, sizeof(displays->named_initial));
	return true;
}
