/* What a clock says at some second, and for how long. */
#pragma once

#include "daemon/scene/time/calendar.h"

/* Bytes, without the NUL. */
#define CLOCK_MAX_FORMAT 255
#define CLOCK_MAX_TEXT 1023

struct clock_face {
	const char *format; /* UTF-8, and otherwise unchecked */
	const struct zone *zone;
	locale_t locale;
	bool counts_down;
	int64_t until; /* the second that it counts down to */
};

struct clock_reading {
	char text[CLOCK_MAX_TEXT + 1]; /* UTF-8 */
	int64_t next; /* the text stays until this second, if not longer; or INT64_MAX */
};

bool clock_face_read(const struct clock_face *face, int64_t second, struct clock_reading *reading,
	int64_t *budget, struct fault *fault);
