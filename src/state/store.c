#include "state/store.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/log.h"
#include "util/thread.h"

#define GATHERING_TIME (250 * MILLISECOND)
#define DISK_INTERVAL (30 * SECOND)
#define RETRY_INTERVAL (10 * SECOND)

static void conclude(struct store *store, int error)
{
	if (error && !store->error)
		log_error("cannot save the scene in %s: %s; the last saved state stays, so make room or "
				  "remove something",
			store->folder.path, strerror(error));
	else if (!error && store->error)
		log_info("the scene is saved in %s again", store->folder.path);
	store->error = error;
	store->stale |= error != 0;
	store->unreported = true;
}

static void *save(void *data)
{
	struct store *store = data;
	const struct buffer *changes = &store->tracker.changes;
	store->result = journal_save(&store->folder, changes->data,
		changes->size / sizeof(struct change), store->time, store->returning);
	eventfd_write(store->finished.fd, 1);
	return NULL;
}

void store_wait(struct store *store)
{
	if (!store->busy)
		return;
	pthread_join(store->thread, NULL);
	eventfd_read(store->finished.fd, &(eventfd_t){0});
	store->busy = false;
	tracker_end_save(&store->tracker, !store->result);
	conclude(store, store->result);
}

static void thread_finished(struct loop_watch *watch, uint32_t events)
{
	store_wait(CONTAINER_OF(watch, struct store, finished));
}

void store_start(struct store *store)
{
	loop_timer_stop(&store->timer);
	store->last_start = loop_now(store->loop);
	store->stale = false;
	store->busy = tracker_collect(&store->tracker, &store->folder) &&
		thread_start(&store->thread, save, store);
	if (!store->busy)
		conclude(store, ENOMEM);
}

bool store_is_due(struct store *store, bool urgent)
{
	if (store->busy || !store_has_news(store))
		return false;
	int64_t now = loop_now(store->loop);
	if (!store->gathering) {
		int64_t interval = store->folder.durable ? DISK_INTERVAL
			: store->error                       ? RETRY_INTERVAL
												 : 0;
		loop_timer_start(
			store->loop, &store->timer, MAX(now + GATHERING_TIME, store->last_start + interval));
	}
	store->gathering = !urgent && loop_timer_running(&store->timer);
	return !store->gathering;
}

bool store_init(struct store *store, struct loop *loop, const char *path, enum blitd_keep keep)
{
	*store = (struct store){
		.loop = loop,
		.last_start = loop_now(loop) - DISK_INTERVAL,
		.finished = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), thread_finished},
	};
	tracker_init(&store->tracker, keep);
	if (folder_init(&store->folder, path, keep == BLITD_KEEP_REBOOT) && store->finished.fd >= 0 &&
		loop_add(loop, &store->finished, EPOLLIN))
		return true;
	const char *option = keep == BLITD_KEEP_REBOOT ? "--persist-dir" : "--state-dir";
	if (errno == EWOULDBLOCK)
		log_error(
			"%s is in use for another saved state; give %s a folder of its own", path, option);
	else
		log_error("cannot keep the scene in %s: %s; give %s a folder that blitd may write to", path,
			strerror(errno), option);
	return false;
}

void store_finish(struct store *store)
{
	store_wait(store);
	loop_timer_stop(&store->timer);
	if (store->finished.fd >= 0) {
		loop_remove(store->loop, &store->finished);
		close(store->finished.fd);
	}
	tracker_finish(&store->tracker);
	folder_finish(&store->folder);
}
