#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "blitd-image.h"

/* What went wrong, with the caller's buffer for the line that says so. */
struct report {
	enum blitd_image_result result;
	char *text; /* may be NULL */
	size_t size;
};

/* Fills in the report and returns false. */
__attribute__((format(printf, 3, 4))) bool report_failure(
	struct report *report, enum blitd_image_result result, const char *format, ...);
