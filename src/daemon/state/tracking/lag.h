/*
 * Chooses which changes go to the disk now, within what wear.h allows.
 *
 * A small change that must wait still goes along with any other, so normally only pictures lag, and
 * the disk has a whole commit with an older picture in it. What is written never lacks what it
 * mentions, and what is left as it was keeps what it mentions.
 */
#pragma once

#include "daemon/state/tracking/tracker.h"

struct lag {
	struct wear wear;
	bool strained; /* something kept changing before the start, and it may have been anything */
	uint64_t saves; /* that have been planned */
	/* Of the save that is being planned, or is under way. */
	struct wear left;
	uint64_t exempt; /* bytes */
	bool leaves_some;
};

void lag_init(struct lag *lag, int64_t now);
/* Goes on from a daemon that had spent so much of the allowance, so long ago. */
void lag_resume(struct lag *lag, uint64_t spent, int64_t downtime);

void lag_begin(struct lag *lag, int64_t now);
/* Sets `due` for some of a part's unsaved items. The daemon's own part must come first. */
void lag_choose(struct lag *lag, const struct tracker *tracker, struct part *part,
	const struct journal *journal);

/* Both follow the save: for each picture in it, and for all of it. */
void lag_correct(struct item *item, uint64_t written);
void lag_end(struct lag *lag, uint64_t written);
