#pragma once

#include <glib.h>
#include <stdio.h>

#include "bytes.h"
#include "report.h"

/* A picture file that is being read. */
struct source {
	FILE *file;
	const char *name; /* As messages call it. */
	GByteArray *kept; /* What the calls below have read. */
};

/* "-" is standard input. */
bool source_open(struct source *source, const char *path, struct report *report);
bool source_open_memory(
	struct source *source, const char *name, struct bytes bytes, struct report *report);
void source_close(struct source *source);

/* Reads enough to tell the format, or as much again. Fails if the file is empty. */
bool source_read_more(struct source *source, struct report *report);
bool source_read_rest(struct source *source, struct report *report);

/* All that has been read, until more is. */
struct bytes source_bytes(const struct source *source);

/* Reports the failure and returns false. */
bool source_fail_read(const struct source *source, int cause, struct report *report);
