#include "state/store.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/log.h"
#include "util/thread.h"

#define GATHERING_TIME (250 * MILLISECOND)
#define DISK_INTERVAL (30 * SECOND)
#define RETRY_INTERVAL (10 * SECOND)

#define NOT_SAVED "it is shown but not saved, so a restart would lose it: "

bool store_has_news(const struct store *store)
{
	list_for_each (struct part, part, &store->tracker.parts, link)
		if (part->retry || !list_empty(&part->dirty))
			return true;
	return store->stale || store->tracker.forgetful;
}

bool store_has_saved(const struct store *store, uid_t uid, struct fault *fault)
{
	const struct part *part = tracker_find_part(&store->tracker, uid);
	if (part && part->outcome == PART_OVER_LIMIT &&
		part->size >> 20 < (uint64_t)store->limits->saved)
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			NOT_SAVED "%" PRIu64 " MiB are saved for all users together; remove something, or "
					  "raise --limit-total",
			limits_saved_total(store->limits) >> 20);
	if (part && part->outcome == PART_OVER_LIMIT)
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			NOT_SAVED "this user keeps %" PRIu64 " MiB, and %d are saved at most; remove "
					  "something, or raise --limit-saved",
			(part->size + (1 << 20) - 1) >> 20, store->limits->saved);
	int error = part && part->outcome == PART_FAILED ? part->error : store->error;
	return !error ||
		FAIL(fault, error == ENOMEM ? BLITD_ERROR_MEMORY : BLITD_ERROR_STATE, NULL,
			NOT_SAVED "%s in %s; make room there, or remove something", strerror(error),
			store->folder.path);
}

static void note_outcome(struct store *store, struct part *part, enum outcome outcome, int error)
{
	bool news = part->outcome != outcome && part->uid != OWN_UID;
	part->outcome = outcome;
	part->error = error;
	if (outcome == PART_FAILED && !loop_timer_running(&store->retry_timer))
		loop_timer_start(store->loop, &store->retry_timer, loop_now(store->loop) + RETRY_INTERVAL);
	if (news && outcome == PART_SAVED)
		log_info("what user %u keeps is saved in %s again", part->uid, store->folder.path);
	else if (news)
		log_error("cannot save what user %u keeps in %s: %s; its last saved state stays, so make "
				  "room or remove something",
			part->uid, store->folder.path, error ? strerror(error) : "it is past --limit-saved");
}

static void conclude(struct store *store, int error)
{
	list_for_each_safe (struct update, update, &store->updates, link) {
		struct part *part = CONTAINER_OF(update, struct part, update);
		list_remove(&update->link);
		note_outcome(store, part, update->error ? PART_FAILED : PART_SAVED, update->error);
		tracker_end_save(&store->tracker, part, !update->error);
	}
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
	store->result = journal_save(&store->folder, &store->updates, store->time, store->returning);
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
	conclude(store, store->result);
}

static void thread_finished(struct loop_watch *watch, uint32_t events)
{
	store_wait(CONTAINER_OF(watch, struct store, finished));
}

/* The smallest go first, so that one which fills the folder fails alone. */
static void queue_update(struct store *store, struct part *part)
{
	struct list *next = store->updates.next;
	while (
		next != &store->updates && CONTAINER_OF(next, struct part, update.link)->size < part->size)
		next = next->next;
	list_append(next, &part->update.link);
	/* So a user gets three quarters of the room that others have left. */
	part->update.spared = part->size / 3;
	part->update.grows = part->size > part->saved_size && part->uid != OWN_UID;
	part->update.error = ENOMEM; /* until the thread has started */
}

/* A folder in memory counts as the daemon's, so all users together are limited too. */
static uint64_t limit_for(const struct store *store, const struct part *part)
{
	uint64_t left = limits_saved_total(store->limits);
	list_for_each (struct part, other, &store->tracker.parts, link)
		if (other != part)
			left -= MIN(left,
				other->outcome == PART_OVER_LIMIT ? other->saved_size
												  : MAX(other->size, other->saved_size));
	return MIN((uint64_t)store->limits->saved << 20, MAX(left, part->saved_size));
}

static void collect(struct store *store, struct part *part)
{
	bool rests = part->outcome == PART_FAILED && !part->retry;
	uint64_t limit = limit_for(store, part);
	part->retry = false;
	/* One that rests is still followed, so that it lets go of what has been removed. */
	if (!tracker_collect(&store->tracker, part, rests ? NULL : &limit, &store->folder))
		note_outcome(store, part, PART_FAILED, ENOMEM);
	else if (part->size > limit)
		note_outcome(store, part, PART_OVER_LIMIT, 0);
	else if (!rests)
		queue_update(store, part);
}

void store_start(struct store *store)
{
	loop_timer_stop(&store->timer);
	store->last_start = loop_now(store->loop);
	store->stale = false;
	if (store->tracker.forgetful) {
		conclude(store, ENOMEM);
		return;
	}
	list_for_each (struct part, part, &store->tracker.parts, link) {
		struct stopwatch watch = loop_start_watch(store->loop);
		collect(store, part);
		server_bill(store->server, part->uid, loop_read_watch(store->loop, watch));
	}
	store->busy = thread_start(&store->thread, save, store);
	if (!store->busy)
		conclude(store, ENOMEM);
}

void store_retry(struct store *store, bool only_awaited)
{
	list_for_each (struct part, part, &store->tracker.parts, link)
		part->retry |= part->outcome != PART_SAVED &&
			(!only_awaited || server_awaits_save(store->server, &part->uid));
}

static void retry_failed(struct loop_timer *timer)
{
	struct store *store = CONTAINER_OF(timer, struct store, retry_timer);
	list_for_each (struct part, part, &store->tracker.parts, link)
		part->retry |= part->outcome == PART_FAILED;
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

bool store_init(struct store *store, struct loop *loop, struct server *server,
	const struct limits *limits, const char *path, enum blitd_keep keep)
{
	*store = (struct store){
		.loop = loop,
		.server = server,
		.limits = limits,
		.last_start = loop_now(loop) - DISK_INTERVAL,
		.retry_timer.expired = retry_failed,
		.finished = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), thread_finished},
	};
	list_init(&store->updates);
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
	loop_timer_stop(&store->retry_timer);
	if (store->finished.fd >= 0) {
		loop_remove(store->loop, &store->finished);
		close(store->finished.fd);
	}
	tracker_finish(&store->tracker);
	folder_finish(&store->folder);
}
