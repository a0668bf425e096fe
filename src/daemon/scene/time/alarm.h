/* Deadlines in the scene's time. Unlike a ticker, an alarm costs nothing until it is due. */
#pragma once

#include <stdint.h>

/* Embed it in its owner. Zeroed but for `ring`, it is stopped. */
struct alarm {
	/* Called once, stopped, inside an edit. Returns what it takes of a budget. */
	int64_t (*ring)(struct alarm *alarm);
	int64_t due;
	struct alarm *child, *sibling, **link;
};

/*
 * Sets or moves the deadline, in a heap that is known by its first alarm, or NULL. INT64_MAX stops
 * it. Neither function allocates.
 */
void alarm_start(struct alarm **heap, struct alarm *alarm, int64_t due);
void alarm_stop(struct alarm *alarm);
