/* The start of a daemon: from the files of the one before, to the tracker's frozen items. */
#pragma once

#include "daemon/state/store.h"

/*
 * Reads the folders of the stores, which are by tier and NULL if absent. One that cannot be used is
 * set aside, or else barred, with a message. Gives the instant of the last save in `saved`.
 */
void recover(struct tracker *tracker, struct store *const stores[TIER_COUNT],
	const struct instant *now, bool manual_clock, struct instant *saved);
