/* Hears when the machine's date is set or its zone is changed, so that nothing needs polling. */
#pragma once

#include "util/loop.h"

/* Embed it in its owner. Zeroed, it may be finished. */
struct date_watch {
	void (*changed)(struct date_watch *watch);
	struct loop *loop;
	struct loop_watch date, zone; /* a timerfd and an inotify; either is -1 if it cannot be had */
};

/* Call it before reading either, so that no change slips by. It logs what it cannot watch. */
void date_watch_init(
	struct date_watch *watch, struct loop *loop, void (*changed)(struct date_watch *watch));
void date_watch_finish(struct date_watch *watch);
