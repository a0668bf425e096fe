#include "daemon/main/config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/log.h"

static bool is_for_output(const struct config_entry *entry)
{
	return entry->output || strcmp(entry->key, "output") == 0;
}

static bool set_general(struct config *config, struct fault *fault)
{
	for (const struct config_entry *entry = config->first; entry; entry = entry->next)
		if (!is_for_output(entry) &&
			!options_set_key(&config->options, entry->key, entry->value, fault))
			return config_file_blame(config->path, entry->line, fault);
	return true;
}

static bool set_outputs(struct config *config, struct fault *fault)
{
	struct options *options = &config->options;
	for (const struct config_entry *entry = config->first; entry; entry = entry->next) {
		if (!is_for_output(entry))
			continue;
		bool set = entry->output
			? options_set_output_key(options, entry->output, entry->key, entry->value, fault)
			: options_read_output_key(options, entry->value, fault);
		if (!set)
			return config_file_blame(config->path, entry->line, fault);
	}
	return true;
}

/* For values that do not suit each other: points to the last line, if any, with the fault's key. */
static bool blame_conflict(const struct config *config, const char *output, struct fault *fault)
{
	int line = 0;
	for (const struct config_entry *entry = config->first; entry; entry = entry->next)
		if (fault->field && strcmp(entry->key, fault->field) == 0 &&
			!options_given(&config->options, entry->key) &&
			(!entry->output || strcasecmp(entry->output, output) == 0))
			line = entry->line;
	return line && config_file_blame(config->path, line, fault);
}

static bool merge(struct config *config, struct fault *fault)
{
	struct options *options = &config->options;
	options_init(options);
	if (!set_general(config, fault) || !options_parse(options, config->argc, config->argv, fault))
		return false;
	if (!options_check(options, fault))
		return blame_conflict(config, "", fault);
	if (!set_outputs(config, fault) || !options_read_outputs(options, fault))
		return false;
	for (size_t i = 0; i < options->named_count; i++)
		if (!settings_check(options->named[i].settings.values, "", '=', fault))
			return blame_conflict(config, options->named[i].name, fault);
	return true;
}

bool config_init(struct config *config, int argc, char **argv, struct fault *fault)
{
	*config = (struct config){.argc = argc, .argv = argv};
	struct options *options = &config->options;
	options_init(options);
	if (!options_parse(options, argc, argv, fault))
		return false;
	/* A bad file must not keep anyone from the help, or from their console. */
	if (options->help || options->version || options->reset_console)
		return true;
	config->path = options->config ? options->config : DEFAULT_CONFIG;
	if (config_file_read(config->path, !options->config, &config->first, fault) &&
		merge(config, fault))
		return true;
	config_finish(config);
	return false;
}

void config_finish(struct config *config)
{
	config_entries_destroy(config->first);
	config_entries_destroy(config->latest);
}

static bool reload(
	struct config *config, struct config *next, struct frame_loop *frames, struct fault *fault)
{
	if (!config_init(next, config->argc, config->argv, fault))
		return false;
	if (!frame_loop_reconfigure(frames, &next->options, fault)) {
		config_finish(next);
		return config_file_blame(config->path, 0, fault);
	}
	char waiting[512];
	options_update(&config->options, &next->options, waiting, sizeof(waiting));
	config_entries_destroy(config->latest);
	config->latest = next->first;
	log_set_level(config->options.verbose ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO);
	if (*waiting)
		log_warning("reloaded %s; restart blitd to change: %s", config->path, waiting);
	else
		log_info("reloaded %s", config->path);
	return true;
}

void config_reload(struct config *config, struct frame_loop *frames)
{
	struct fault fault = {0};
	struct config *next = malloc(sizeof(*next));
	if (!(next ? reload(config, next, frames, &fault) : FAIL_NO_MEMORY(&fault)))
		log_error("not reloaded, so the old settings stay: %s", fault.message);
	free(next);
}

void config_print_verdict(const struct config *config, FILE *stream)
{
	if (access(config->path, F_OK) == 0)
		fprintf(stream, "%s is valid\n", config->path);
	else
		fprintf(stream, "There is no %s, so the defaults apply\n", config->path);
}
