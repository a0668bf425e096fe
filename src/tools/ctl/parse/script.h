#pragma once

/* Splits a script into commands and their words. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct script {
	FILE *file;
	uint32_t line; /* Where the last command began. */
	uint32_t lines_read;
};

/*
 * Reads the next command, and never past the end of its line. Gives its words, for g_strfreev(),
 * or NULL at the end of the input.
 */
bool script_read(struct script *script, char ***command, GError **error);

/* Spells `text` as one word, for a script or a POSIX shell. Free the result. */
char *script_quote(const char *text);
