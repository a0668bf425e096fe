/*
 * g_shell_parse_argv() would take the colour in `#f00` for a comment, and cannot tell that a quote
 * goes on in a line that has yet to arrive. So this file finds the words itself.
 */
#include "tools/ctl/parse/script.h"

#include <errno.h>
#include <string.h>

#include "tools/ctl/parse/failure.h"

#define LONGEST_COMMAND_MIB 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct splitter {
	GPtrArray *words;
	GString *word;
	bool in_word; /* True for the empty word of '' too. */
	char quote; /* The open quote, or 0. */
	bool stray_return; /* Outside quotes. It would hide the lines that it was meant to end. */
	size_t bytes; /* Read for this command so far. */
};

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static void add_char(struct splitter *splitter, char c)
{
	g_string_append_c(splitter->word, c);
	splitter->in_word = true;
}

static void end_word(struct splitter *splitter)
{
	if (splitter->in_word)
		g_ptr_array_add(splitter->words, g_strdup(splitter->word->str));
	g_string_truncate(splitter->word, 0);
	splitter->in_word = false;
}

static bool starts_comment(const struct splitter *splitter, const char *c)
{
	return *c == '#' && !splitter->in_word && (is_blank(c[1]) || splitter->words->len == 0);
}

/* Returns whether the command ends with this line. */
static bool split_line(struct splitter *splitter, const char *line)
{
	for (const char *c = line; *c; c++) {
		if (*c == '\\' && splitter->quote != '\'') {
			if (!c[1])
				return false;
			if (!splitter->quote || strchr("\"\\$`", c[1]))
				c++;
			add_char(splitter, *c);
		} else if (splitter->quote) {
			if (*c == splitter->quote)
				splitter->quote = 0;
			else
				add_char(splitter, *c);
		} else if (*c == '\'' || *c == '"') {
			splitter->quote = *c;
			splitter->in_word = true;
		} else if (is_blank(*c)) {
			end_word(splitter);
		} else if (starts_comment(splitter, c)) {
			splitter->stray_return |= strchr(c, '\r') != NULL;
			break;
		} else {
			splitter->stray_return |= *c == '\r';
			add_char(splitter, *c);
		}
	}
	if (splitter->quote)
		add_char(splitter, '\n');
	return !splitter->quote;
}

/* Reads one line without its ending. `bytes` counts towards the limit on a command. */
static bool read_line(struct script *script, GString *line, size_t *bytes, GError **error)
{
	g_string_truncate(line, 0);
	for (int c; (c = getc(script->file)) != EOF;) {
		if (++*bytes > (size_t)LONGEST_COMMAND_MIB << 20)
			return fail(error, STATUS_USAGE,
				"the command is longer than %d MiB; look for an unclosed quote",
				LONGEST_COMMAND_MIB);
		if (c == '\0')
			return fail(error, STATUS_USAGE, "found a NUL byte; save the script as UTF-8 text");
		if (c == '\n')
			break;
		g_string_append_c(line, (char)c);
	}
	if (ferror(script->file))
		return fail(error, STATUS_REFUSED, "cannot read the script: %s", g_strerror(errno));

	if (line->len > 0 && line->str[line->len - 1] == '\r')
		g_string_truncate(line, line->len - 1);
	script->lines_read++;
	return true;
}

bool script_read(struct script *script, char ***command, GError **error)
{
	*command = NULL;
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) word = g_string_new(NULL);
	g_autoptr(GString) line = g_string_new(NULL);
	struct splitter splitter = {.words = words, .word = word};

	while (!feof(script->file)) {
		bool is_first = words->len == 0 && !splitter.in_word;
		if (is_first) {
			script->line = script->lines_read + 1;
			splitter.bytes = 0;
		}
		if (!read_line(script, line, &splitter.bytes, error))
			return false;
		/* Scripts that were joined have one each. */
		if (is_first && g_str_has_prefix(line->str, BYTE_ORDER_MARK))
			g_string_erase(line, 0, strlen(BYTE_ORDER_MARK));
		bool ends = split_line(&splitter, line->str);
		if (splitter.stray_return)
			return fail(error, STATUS_USAGE,
				"found a carriage return inside a line; save the script with LF or CRLF line endings");
		if (ends && (words->len > 0 || splitter.in_word))
			break;
	}
	if (splitter.quote)
		return fail(
			error, STATUS_USAGE, "the quote %c is never closed; add another", splitter.quote);
	end_word(&splitter);
	if (words->len > 0) {
		g_ptr_array_add(words, NULL);
		*command = (char **)g_ptr_array_free(g_steal_pointer(&words), FALSE);
	}
	return true;
}

char *script_quote(const char *text)
{
	g_autofree char *quoted = g_shell_quote(text);
	GString *word = g_string_new(quoted);
	/* A carriage return at the end of a line would be read as part of the line's ending. */
	g_string_replace(word, "\r\n", "\r''\n", 0);
	return g_string_free(word, FALSE);
}
