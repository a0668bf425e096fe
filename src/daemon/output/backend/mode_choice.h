/*
 * Which of a display's modes to use. Unless a rate is named, the aim is 60 Hz, and a mode of under
 * 50 Hz is chosen only when no other will do.
 */
#pragma once

#include "daemon/output/backend/scanout.h"

/*
 * The best with the size and rate of `request`, or NULL. A rate matches to within half a hertz, as
 * 60 does 59.94, and one of 0 matches any. With a size of 0 too, it is the mode of the kernel's
 * command line, else the preferred one, else the largest.
 */
const struct scanout_mode *mode_choose(
	const struct scanout_mode *modes, size_t count, struct scanout_mode request);

/* The best that is smaller than `refused`, or as large but slower. NULL if there is none. */
const struct scanout_mode *mode_choose_lesser(
	const struct scanout_mode *modes, size_t count, struct scanout_mode refused);

/* Whether a display that is `lit` in one mode is not worth blanking for the `chosen` one. */
bool mode_worth_keeping(struct scanout_mode lit, struct scanout_mode chosen);
