/* New options for displays that are running, and that administrators may have set meanwhile. */
#include <string.h>

#include "daemon/display/displays.h"

static const struct settings *find(const struct named_settings *list, size_t count,
	const char *name, const struct settings *fallback)
{
	size_t i = named_settings_find(list, count, name);
	return i < count ? &list[i].settings : fallback;
}

static bool is_drafted(const struct settings *settings, enum blitd_property id)
{
	return !value_equal(id, &settings->draft[id], &settings->values[id]);
}

/* Drafts just the values that the new options give differently for that output. */
static void draft_changes(struct settings *settings, const char *name,
	const struct displays *displays, const struct options *options)
{
	const union value *old = displays_initial(displays, name)->values;
	const union value *new =
		find(options->named, options->named_count, name, &options->settings)->values;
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
		struct settings *settings = &plan[i].settings;
		memcpy(plan[i].name, name, sizeof(plan[i].name));
		*settings = *find(displays->named, displays->named_count, name, &displays->common);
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
	displays_for_each (display, displays)
		display->roused |= is_drafted(&display->settings, BLITD_PROPERTY_IDLE) ||
			is_drafted(&display->settings, BLITD_PROPERTY_POWER);
	displays->drafted = true;
	bool accepted = displays_prepare(displays, false, fault);
	displays_end(displays, accepted);
	if (!accepted)
		return false;

	displays->layout = options->layout;
	displays->initial = options->settings;
	memcpy(displays->named_initial, options->named, sizeof(displays->named_initial));
	size_t count = options->named_count;
	for (size_t i = displays->configured_count; i < displays->named_count; i++) {
		if (count < LENGTH(plan) && !find(plan, count, displays->named[i].name, NULL)) {
			displays->named_initial[count].settings = options->settings;
			plan[count++] = displays->named[i];
		}
	}
	displays->configured_count = options->named_count;
	displays->named_count = count;
	memcpy(displays->named, plan, count * sizeof(*plan));
	return true;
}
