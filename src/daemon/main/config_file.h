/* An INI file as a list of entries, freed of the quirks of editors. It knows no key. */
#pragma once

#include "util/fault.h"

struct config_entry {
	struct config_entry *next;
	int line;
	const char *output; /* the NAME of its [output NAME], or NULL */
	const char *key; /* in lower case, with hyphens */
	const char *value;
	char text[];
};

/* A file that is `optional` and missing has no entries. On failure `*entries` is NULL. */
bool config_file_read(
	const char *path, bool optional, struct config_entry **entries, struct fault *fault);
void config_entries_destroy(struct config_entry *entries);

/* Puts the place before a fault's message, and returns false. A line of 0 is left out. */
bool config_file_blame(const char *path, int line, struct fault *fault);
