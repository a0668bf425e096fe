#include "daemon/main/config_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "blitd-protocol.h"

#define REFUSE(fault, ...) FAIL(fault, BLITD_ERROR_INVALID, NULL, __VA_ARGS__)
#define MAX_FILE_SIZE (1 << 20)

struct span {
	const char *start;
	size_t length;
};

struct reader {
	const char *rest; /* of the file */
	int line, section_line;
	int fault_line; /* 0 while nothing is wrong */
	struct config_entry **end;
	struct fault *fault;
};

static struct span span_of(const char *text)
{
	return (struct span){text, strlen(text)};
}

static struct span skip(struct span span, size_t count)
{
	return (struct span){span.start + count, span.length - count};
}

static bool starts_with(struct span span, const char *prefix)
{
	return span.length >= strlen(prefix) && strncasecmp(span.start, prefix, strlen(prefix)) == 0;
}

static struct span trim(struct span span)
{
	/* Pasted text brings no-break spaces, spaces of no width and byte-order marks. */
	static const char *const blanks[] = {" ", "\t", "\u00a0", "\u200b", "\ufeff"};
	for (size_t before = 0; before != span.length;) {
		before = span.length;
		for (size_t i = 0; i < LENGTH(blanks); i++) {
			size_t size = strlen(blanks[i]);
			if (starts_with(span, blanks[i]))
				span = skip(span, size);
			if (span.length >= size && starts_with(skip(span, span.length - size), blanks[i]))
				span.length -= size;
		}
	}
	return span;
}

static bool is_remark(struct span span)
{
	return !span.length || *span.start == '#' || *span.start == ';';
}

/* Drops quotes, and a comment. That needs a blank before it, so #203040 is a value. */
static struct span bare_value(struct span span)
{
	span = trim(span);
	if (starts_with(span, "\"") || starts_with(span, "'")) {
		const char *close = memchr(span.start + 1, *span.start, span.length - 1);
		if (close && is_remark(trim(skip(span, (size_t)(close + 1 - span.start)))))
			return (struct span){span.start + 1, (size_t)(close - span.start - 1)};
	}
	for (size_t i = 1; i < span.length; i++)
		if (span.start[i] == '#' && isblank((unsigned char)span.start[i - 1]))
			return trim((struct span){span.start, i});
	return span;
}

static bool check_line(struct span line, int room, struct fault *fault)
{
	if (line.length >= (size_t)room)
		return REFUSE(fault, "the line has %zu bytes; shorten it to %d", line.length, room - 1);
	const char *close = starts_with(line, "[") ? memchr(line.start, ']', line.length) : NULL;
	if (close && !is_remark(trim(skip(line, (size_t)(close + 1 - line.start)))))
		return REFUSE(fault, "text follows the section's name; give it a line of its own");
	return true;
}

/* inih would join an indented line to the one before, and cut a long one in two. */
static char *next_line(char *buffer, int room, void *data)
{
	struct reader *reader = data;
	if (!*reader->rest || reader->fault_line)
		return NULL;
	size_t length = strcspn(reader->rest, "\r\n");
	struct span line = trim((struct span){reader->rest, length});
	reader->rest += length;
	reader->rest += *reader->rest == '\r';
	reader->rest += *reader->rest == '\n';
	reader->line++;
	if (is_remark(line))
		line.length = 0;
	if (starts_with(line, "["))
		reader->section_line = reader->line;
	/* Some versions take a full buffer for a sign of more to come. */
	if (!check_line(line, room - 1, reader->fault)) {
		reader->fault_line = reader->line;
		return NULL;
	}
	*(char *)mempcpy(buffer, line.start, line.length) = '\0';
	return buffer;
}

/* Gives an empty name for the daemon's own section. */
static bool read_section(const char *text, struct span *output, struct fault *fault)
{
	struct span section = trim(span_of(text));
	*output = span_of("");
	if (!section.length || (starts_with(section, "blitd") && section.length == strlen("blitd")))
		return true;
	if (starts_with(section, "output") && strspn(section.start + strlen("output"), " \t.:") &&
		section.length > strlen("output"))
		*output = bare_value(skip(section, strlen("output ")));
	return output->length ||
		REFUSE(
			fault, "there is no section [%s]; use [blitd], or one such as [output HDMI-A-1]", text);
}

static char *store(char **end, struct span span)
{
	char *copy = *end;
	*end = mempcpy(copy, span.start, span.length);
	*(*end)++ = '\0';
	return copy;
}

static const char *tidy_key(char *key)
{
	for (char *c = key; *c; c++)
		*c = (char)(*c == '_' || *c == ' ' ? '-' : tolower((unsigned char)*c));
	return key + strspn(key, "-");
}

static int add_entry(void *data, const char *section, const char *key, const char *value)
{
	struct reader *reader = data;
	struct span output;
	if (!read_section(section, &output, reader->fault)) {
		reader->fault_line = reader->section_line;
		return true;
	}
	struct config_entry *entry =
		calloc(1, sizeof(*entry) + output.length + strlen(key) + strlen(value) + 3);
	if (!entry) {
		fault_set(reader->fault, BLITD_ERROR_MEMORY, NULL, "out of memory; free some");
		reader->fault_line = reader->line;
		return true;
	}
	char *end = entry->text;
	entry->line = reader->line;
	entry->output = output.length ? store(&end, output) : NULL;
	entry->key = tidy_key(store(&end, trim(span_of(key))));
	entry->value = store(&end, bare_value(span_of(value)));
	*reader->end = entry;
	reader->end = &entry->next;
	return true;
}

/* `text` has room for MAX_FILE_SIZE + 1 zeros. */
static bool read_text(const char *path, bool optional, char *text, struct fault *fault)
{
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
	int error = !file || ferror(file) ? errno : 0;
	if (file)
		fclose(file);
	if (error && !(optional && error == ENOENT))
		return REFUSE(fault, "%s; give --config a file that blitd may read", strerror(error));
	if (size > MAX_FILE_SIZE)
		return REFUSE(fault, "it is larger than 1 MiB; give --config a configuration file");
	if (strlen(text) != size)
		return REFUSE(fault, "it is UTF-16, or no text at all; save it as UTF-8");
	return true;
}

static bool parse(const char *path, struct reader *reader)
{
	/* Only syntax fails here: the rest stops the reader, and so comes no earlier. */
	int line = ini_parse_stream(next_line, reader, add_entry, reader);
	if (line)
		fault_set(reader->fault, BLITD_ERROR_INVALID, NULL,
			"cannot read this line; write 'key = value', '[output NAME]' or '# a comment'");
	else
		line = reader->fault_line;
	return !line || config_file_blame(path, line, reader->fault);
}

bool config_file_read(
	const char *path, bool optional, struct config_entry **entries, struct fault *fault)
{
	*entries = NULL;
	char *text = calloc(1, MAX_FILE_SIZE + 1);
	if (!text)
		return FAIL_NO_MEMORY(fault);
	bool read = read_text(path, optional, text, fault)
		? parse(path, &(struct reader){.rest = text, .end = entries, .fault = fault})
		: config_file_blame(path, 0, fault);
	free(text);
	if (!read) {
		config_entries_destroy(*entries);
		*entries = NULL;
	}
	return read;
}

void config_entries_destroy(struct config_entry *entries)
{
	while (entries) {
		struct config_entry *next = entries->next;
		free(entries);
		entries = next;
	}
}

bool config_file_blame(const char *path, int line, struct fault *fault)
{
	struct fault cause = *fault;
	if (line > 0)
		return REFUSE(fault, "%.300s:%d: %s", path, line, cause.message);
	return REFUSE(fault, "%.300s: %s", path, cause.message);
}
