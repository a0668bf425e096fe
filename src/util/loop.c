#include "util/loop.h"

#include <stdlib.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "util/fixed.h"

#define NEVER INT64_MAX

struct loop {
	int epoll;
	bool manual_clock;
	bool hurried;
	int64_t now;
	uint64_t wakeups;
	struct list timers; /* few, so unsorted */
	struct loop_watch alarm; /* a timerfd, since epoll's own timeout counts milliseconds */
	int64_t alarm_deadline;
	struct epoll_event ready[64];
	int ready_count;
};

static void alarm_rang(struct loop_watch *watch, uint32_t events)
{
	uint64_t expiries;
	if (read(watch->fd, &expiries, sizeof(expiries)) > 0)
		CONTAINER_OF(watch, struct loop, alarm)->alarm_deadline = NEVER;
}

struct loop *loop_create(bool manual_clock)
{
	struct loop *loop = calloc(1, sizeof(*loop));
	if (!loop)
		return NULL;
	loop->manual_clock = manual_clock;
	loop->alarm_deadline = NEVER;
	list_init(&loop->timers);
	loop->epoll = epoll_create1(EPOLL_CLOEXEC);
	loop->alarm.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	loop->alarm.ready = alarm_rang;
	if (loop->epoll < 0 || loop->alarm.fd < 0 || !loop_add(loop, &loop->alarm, EPOLLIN)) {
		loop_destroy(loop);
		return NULL;
	}
	loop_update_now(loop);
	return loop;
}

void loop_destroy(struct loop *loop)
{
	if (!loop)
		return;
	if (loop->alarm.fd >= 0)
		close(loop->alarm.fd);
	if (loop->epoll >= 0)
		close(loop->epoll);
	free(loop);
}

static bool control(struct loop *loop, int operation, struct loop_watch *watch, uint32_t events)
{
	struct epoll_event event = {.events = events, .data.ptr = watch};
	return epoll_ctl(loop->epoll, operation, watch->fd, &event) == 0;
}

bool loop_add(struct loop *loop, struct loop_watch *watch, uint32_t events)
{
	return control(loop, EPOLL_CTL_ADD, watch, events);
}

void loop_modify(struct loop *loop, struct loop_watch *watch, uint32_t events)
{
	control(loop, EPOLL_CTL_MOD, watch, events);
}

void loop_remove(struct loop *loop, struct loop_watch *watch)
{
	control(loop, EPOLL_CTL_DEL, watch, 0);
	for (int i = 0; i < loop->ready_count; i++)
		if (loop->ready[i].data.ptr == watch)
			loop->ready[i].data.ptr = NULL;
}

bool loop_timer_running(const struct loop_timer *timer)
{
	return timer->link.next && !list_empty(&timer->link);
}

void loop_timer_stop(struct loop_timer *timer)
{
	if (timer->link.next)
		list_remove(&timer->link);
}

void loop_timer_start(struct loop *loop, struct loop_timer *timer, int64_t deadline)
{
	loop_timer_stop(timer);
	timer->deadline = deadline;
	list_append(&loop->timers, &timer->link);
}

/* Those that are due are set aside first, so one that restarts itself cannot hold the loop. */
static void run_timers(struct loop *loop)
{
	struct list due;
	list_init(&due);
	list_for_each_safe (struct loop_timer, timer, &loop->timers, link) {
		if (timer->deadline <= loop->now) {
			list_remove(&timer->link);
			list_append(&due, &timer->link);
		}
	}
	while (!list_empty(&due)) {
		struct loop_timer *timer = CONTAINER_OF(list_pop(&due), struct loop_timer, link);
		if (timer->expired)
			timer->expired(timer);
	}
}

/* Returns false if a timer is due already. */
static bool set_alarm(struct loop *loop)
{
	int64_t deadline = NEVER;
	list_for_each (struct loop_timer, timer, &loop->timers, link)
		deadline = MIN(deadline, timer->deadline);
	if (deadline <= loop->now)
		return false;
	if (!loop->manual_clock && deadline != loop->alarm_deadline) {
		struct itimerspec when = {0};
		if (deadline != NEVER)
			when.it_value = (struct timespec){deadline / SECOND, deadline % SECOND};
		timerfd_settime(loop->alarm.fd, TFD_TIMER_ABSTIME, &when, NULL);
		loop->alarm_deadline = deadline;
	}
	return true;
}

void loop_iterate(struct loop *loop, bool block)
{
	int timeout = set_alarm(loop) && block && !loop->hurried ? -1 : 0;
	loop->hurried = false;
	loop->ready_count = epoll_wait(loop->epoll, loop->ready, LENGTH(loop->ready), timeout);
	loop->wakeups++;
	loop_update_now(loop);
	for (int i = 0; i < loop->ready_count; i++) {
		struct loop_watch *watch = loop->ready[i].data.ptr;
		if (watch)
			watch->ready(watch, loop->ready[i].events);
	}
	loop->ready_count = 0;
	run_timers(loop);
}

void loop_hurry(struct loop *loop)
{
	loop->hurried = true;
}

int64_t loop_now(const struct loop *loop)
{
	return loop->now;
}

int64_t loop_read_clock(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

int64_t loop_update_now(struct loop *loop)
{
	if (!loop->manual_clock)
		loop->now = loop_read_clock(CLOCK_MONOTONIC);
	return loop->now;
}

struct stopwatch loop_start_watch(struct loop *loop)
{
	return (struct stopwatch){loop_update_now(loop), loop_read_clock(CLOCK_THREAD_CPUTIME_ID)};
}

int64_t loop_read_watch(struct loop *loop, struct stopwatch start)
{
	struct stopwatch end = loop_start_watch(loop);
	return MIN(end.now - start.now, end.used - start.used);
}

void loop_advance(struct loop *loop, int64_t duration)
{
	loop->now += duration;
	run_timers(loop);
}

uint64_t loop_wakeups(const struct loop *loop)
{
	return loop->wakeups;
}
