#include "daemon/display/date_watch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "daemon/scene/time/calendar.h"
#include "util/log.h"

#define LAST_SECOND ((time_t)(sizeof(time_t) == sizeof(int64_t) ? INT64_MAX : INT32_MAX))

/* The timer never expires. It is cancelled when the date is set, and after a suspend. */
static bool await_setting(int fd)
{
	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
			   &(struct itimerspec){.it_value.tv_sec = LAST_SECOND}, NULL) == 0;
}

static void date_set(struct loop_watch *date, uint32_t events)
{
	struct date_watch *watch = CONTAINER_OF(date, struct date_watch, date);
	uint64_t expiries;
	if (read(date->fd, &expiries, sizeof(expiries)) >= 0 || errno != ECANCELED)
		return;
	await_setting(date->fd);
	watch->changed(watch);
}

/* The file is mostly a link that is replaced, so it is its folder that is watched. */
static bool await_zone(int fd, const char *file)
{
	char folder[PATH_MAX];
	snprintf(folder, sizeof(folder), "%.*s", (int)(strrchr(file, '/') + 1 - file), file);
	return inotify_add_watch(fd, folder, IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE) >= 0;
}

static void folder_changed(struct loop_watch *zone, uint32_t events)
{
	struct date_watch *watch = CONTAINER_OF(zone, struct date_watch, zone);
	const char *name = strrchr(calendar_zone_file(), '/') + 1;
	_Alignas(struct inotify_event) char buffer[4096];
	ssize_t size = read(zone->fd, buffer, sizeof(buffer));
	bool changed = false;
	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (const void *)(buffer + at);
		changed |= event->len ? strcmp(event->name, name) == 0 : event->mask & IN_Q_OVERFLOW;
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	if (changed)
		watch->changed(watch);
}

static void stop(struct loop *loop, struct loop_watch *watch)
{
	if (watch->fd < 0)
		return;
	loop_remove(loop, watch);
	close(watch->fd);
	watch->fd = -1;
}

static void start(struct loop *loop, struct loop_watch *watch, bool ready, const char *what)
{
	if (ready && loop_add(loop, watch, EPOLLIN))
		return;
	log_warning("cannot watch the %s: %s; reload blitd after a change, for its clocks to follow",
		what, strerror(errno));
	stop(loop, watch);
}

void date_watch_init(
	struct date_watch *watch, struct loop *loop, void (*changed)(struct date_watch *watch))
{
	*watch = (struct date_watch){changed, loop, {-1, date_set}, {-1, folder_changed}};
	int fd = watch->date.fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
	start(loop, &watch->date, fd >= 0 && await_setting(fd), "date");
	const char *file = calendar_zone_file();
	if (!file)
		return;
	fd = watch->zone.fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	start(loop, &watch->zone, fd >= 0 && await_zone(fd, file), "time zone");
}

void date_watch_finish(struct date_watch *watch)
{
	if (!watch->loop)
		return;
	stop(watch->loop, &watch->date);
	stop(watch->loop, &watch->zone);
}
