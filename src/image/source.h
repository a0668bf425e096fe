#pragma once

#include <stdint.h>
#include <stdio.h>

#include "report.h"

/* A picture file that is being read. */
struct source {
	FILE *file;
	const char *name; /* As messages call it. */
};

/* "-" is standard input. */
bool source_open(struct source *source, const char *path, struct report *report);
void source_close(struct source *source);

/* These report a failure and return false. */
bool source_fail_read(const struct source *source, int cause, struct report *report);
bool source_fail_size(
	const struct source *source, uint32_t width, uint32_t height, struct report *report);
bool source_fail_truncated(const struct source *source, struct report *report);
