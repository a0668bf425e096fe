/* A panel's backlight, through sysfs. */
#pragma once

#include "util/fault.h"

#define BACKLIGHT_CLASS "/sys/class/backlight"

struct backlight {
	int brightness; /* open for writing */
	int32_t most;
};

/* Opens the device in `folder`, or with NULL the system's best. Writes nothing. */
bool backlight_init(struct backlight *backlight, const char *folder, struct fault *fault);
void backlight_finish(struct backlight *backlight);

/* `level` is from 0 to NUMBER_ONE, and only 0 is dark. A failure is logged. */
void backlight_set(const struct backlight *backlight, int32_t level);
