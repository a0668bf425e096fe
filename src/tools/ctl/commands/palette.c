/* The commands that set the palettes of surfaces and outputs. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/ctl/commands/command.h"
#include "tools/ctl/parse/color.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/number.h"

#define MOST_ENTRIES 256

struct entries {
	uint32_t first;
	uint32_t values[MOST_ENTRIES];
	size_t count;
	bool are_indices;
};

static bool parse_index(const char *text, uint32_t *index, GError **error)
{
	int32_t number;
	if (!number_parse_int(text, &number, error))
		return false;
	*index = (uint32_t)number;
	return *index < MOST_ENTRIES ||
		fail(error, STATUS_REFUSED, "the index %s is out of range; keep it from 0 to %d", text,
			MOST_ENTRIES - 1);
}

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, "+-" G_CSET_DIGITS)];
}

/* Reads `FIRST COLOR...` or `FIRST INDEX...`. */
static bool read_words(struct args *args, struct entries *entries, GError **error)
{
	entries->count = args_count_plain(args) - 1;
	if (!parse_index(args_next(args), &entries->first, error))
		return false;
	if (entries->count == 0)
		return fail(error, STATUS_USAGE, "no colour follows the first index; give one or more");
	if (entries->first + entries->count > MOST_ENTRIES)
		return fail(error, STATUS_REFUSED,
			"%zu entries from index %u pass the end of a palette, which has at most %d; give fewer",
			entries->count, entries->first, MOST_ENTRIES);

	entries->are_indices = is_number(args->words[0]);
	for (size_t i = 0; i < entries->count; i++) {
		const char *text = args_next(args);
		if (is_number(text) != entries->are_indices)
			return fail(error, STATUS_USAGE,
				"'%s' mixes colours with indices; give only one kind, and start hex with #", text);
		if (!(entries->are_indices ? parse_index : color_parse)(text, &entries->values[i], error))
			return false;
	}
	return true;
}

static bool read_table(FILE *file, const char *name, struct entries *entries, GError **error)
{
	uint8_t bytes[4 * MOST_ENTRIES + 1];
	size_t size = fread(bytes, 1, sizeof(bytes), file);
	if (ferror(file))
		return fail(error, STATUS_REFUSED, "cannot read %s: %s; give a palette file", name,
			g_strerror(errno));
	size_t channels = size / MOST_ENTRIES;
	if (size % MOST_ENTRIES != 0 || channels < 3) {
		bool is_longer = size == sizeof(bytes);
		return fail(error, STATUS_REFUSED,
			"%s has %s%zu bytes; a palette is a raw table of 768 bytes (RGB) or 1024 (RGBA)", name,
			is_longer ? "more than " : "", size - is_longer);
	}
	for (const uint8_t *in = bytes; in < bytes + size; in += channels) {
		uint32_t alpha = channels == 4 ? in[3] : 0xff;
		entries->values[entries->count++] =
			alpha << 24 | (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
	}
	return true;
}

static bool read_file(
	const struct session *session, const char *path, struct entries *entries, GError **error)
{
	if (strcmp(path, "-") == 0)
		return session_check_input(session, path, error) &&
			read_table(stdin, "standard input", entries, error);
	FILE *file = fopen(path, "rbe");
	if (!file)
		return fail(
			error, STATUS_REFUSED, "cannot open %s: %s; check the path", path, g_strerror(errno));
	bool read = read_table(file, path, entries, error);
	fclose(file);
	return read;
}

/* Takes the rest of the words. */
static bool read_entries(
	const struct session *session, struct args *args, struct entries *entries, GError **error)
{
	bool has_words = args_count_plain(args) > 0;
	const char *path = args_value(args, "file", NULL);
	if (has_words && path)
		return fail(error, STATUS_USAGE, "give either FIRST COLOR... or file=FILE, not both");
	if ((has_words && !read_words(args, entries, error)) || !args_check(args, error))
		return false;
	if (path)
		return read_file(session, path, entries, error);
	return has_words || fail(error, STATUS_USAGE, "give FIRST COLOR... or file=FILE");
}

bool command_palette(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	struct entries entries = {0};
	if (!read_entries(session, args, &entries, error))
		return false;
	struct blitd_surface *surface = session_surface(session, name);
	if (entries.are_indices)
		blitd_set_palette_indices(surface, entries.first, entries.values, entries.count);
	else
		blitd_set_palette(surface, entries.first, entries.values, entries.count);
	return true;
}

static bool has_indexed_output(const struct blitd *blitd)
{
	const struct blitd_output *output = blitd_outputs(blitd);
	while (output && output->format != BLITD_FORMAT_C8)
		output = output->next;
	return output != NULL;
}

bool command_output_palette(struct session *session, struct args *args, GError **error)
{
	const char *output = args_value(args, "output", NULL);
	struct entries entries = {0};
	if (!read_entries(session, args, &entries, error))
		return false;
	if (entries.are_indices)
		return fail(error, STATUS_USAGE,
			"an output's palette holds colours, not indices; use #rrggbb or a CSS name");
	struct blitd *blitd = session_edit(session, error);
	if (!blitd)
		return false;
	/* The daemon would do nothing, and say nothing. */
	if (!has_indexed_output(blitd))
		return fail(error, STATUS_REFUSED, "no output has a palette; start blitd with --format C8");
	blitd_set_output_palette(blitd, output, entries.first, entries.values, entries.count);
	return true;
}
