/* The event loop: descriptors, timers, and the only clock. */
#pragma once

#include <stdint.h>
#include <sys/epoll.h>
#include <time.h>

#include "util/list.h"

struct loop;

/* Embed these in their owner, and find it again with CONTAINER_OF. */
struct loop_watch {
	int fd;
	void (*ready)(struct loop_watch *watch, uint32_t events);
};

/* Zeroed but for `expired`, a timer is stopped. Without that it only wakes the loop. */
struct loop_timer {
	void (*expired)(struct loop_timer *timer);
	int64_t deadline;
	struct list link;
};

/* Returns NULL with errno set. A manual clock starts at 0 and moves only by loop_advance(). */
struct loop *loop_create(bool manual_clock);
void loop_destroy(struct loop *loop);

/* `events` are epoll's. Returns false with errno set. */
bool loop_add(struct loop *loop, struct loop_watch *watch, uint32_t events);
void loop_modify(struct loop *loop, struct loop_watch *watch, uint32_t events);
/* May be called from any callback: the watch hears nothing more. The descriptor stays open. */
void loop_remove(struct loop *loop, struct loop_watch *watch);

/* Sets or moves the deadline. It expires once, and never inside this call. */
void loop_timer_start(struct loop *loop, struct loop_timer *timer, int64_t deadline);
void loop_timer_stop(struct loop_timer *timer);
bool loop_timer_running(const struct loop_timer *timer);

/* Waits, if `block`, until something is ready, and runs the callbacks of all that is. */
void loop_iterate(struct loop *loop, bool block);

/* Keeps the next iteration from waiting. */
void loop_hurry(struct loop *loop);

/* The time at which this iteration began: CLOCK_MONOTONIC in nanoseconds, or the manual clock. */
int64_t loop_now(const struct loop *loop);
/* Reads the clock again, after long work within an iteration. */
int64_t loop_update_now(struct loop *loop);

/* Nanoseconds on one of the system's clocks, also when the loop's own is manual. */
int64_t loop_read_clock(clockid_t clock);

/* Measures the loop's own work: not that of other processes, and nothing on the manual clock. */
struct stopwatch {
	int64_t now, used;
};

/* Both also update the loop's time. */
struct stopwatch loop_start_watch(struct loop *loop);
int64_t loop_read_watch(struct loop *loop, struct stopwatch start);

/* Moves the manual clock, and runs the timers that are then due. */
void loop_advance(struct loop *loop, int64_t duration);

/* Iterations so far. */
uint64_t loop_wakeups(const struct loop *loop);
