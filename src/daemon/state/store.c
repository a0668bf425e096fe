#include "daemon/state/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/log.h"
#include "util/thread.h"

#define RETRY_INTERVAL (10 * SECOND)
/* How often what lags is weighed again. */
#define REVIEW_INTERVAL (30 * SECOND)
#define SCRUB_INTERVAL (3600 * SECOND)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
#define for_each_holding(item, store) \
	list_for_each (struct part, part, &(store)->tracker->parts, link) \
		for (struct holding *item = &part->in [(store)->tier]; item; item = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static const char *option_of(const struct store *store)
{
	return store->tier == TIER_DISK ? "--persist-dir" : "--state-dir";
}

static void start_once(struct store *store, struct loop_timer *timer, int64_t interval)
{
	if (!loop_timer_running(timer))
		loop_timer_start(store->loop, timer, loop_now(store->loop) + interval);
}

/* How it went. */

static void explain(const struct store *store, const struct holding *holding, struct fault *fault)
{
	const char *path = store->writer.folder.path;
	int error = holding->error;
	if (holding->outcome == PART_OVER_LIMIT && !holding->part->error &&
		holding->size >> 20 < (uint64_t)store->limits->saved)
		fault_set(fault, BLITD_ERROR_LIMIT, NULL,
			"%" PRIu64 " MiB are saved for all users together; remove something, or raise "
			"--limit-total",
			limits_saved_total(store->limits) >> 20);
	else if (holding->outcome == PART_OVER_LIMIT)
		fault_set(fault, BLITD_ERROR_LIMIT, NULL,
			"this user keeps more than the %d MiB that are saved; remove something, or raise "
			"--limit-saved",
			store->limits->saved);
	else if (error == ENOMEM)
		(void)FAIL_NO_MEMORY(fault);
	else if (error == UNREAD_STATE)
		fault_set(fault, BLITD_ERROR_STATE, NULL,
			"%s holds a state that blitd could not read at its start; restart blitd", path);
	else if (error == ENOSPC || error == EDQUOT || error == EFBIG)
		fault_set(fault, BLITD_ERROR_STATE, NULL, "%s in %s; make room there, or remove something",
			strerror(error), path);
	else
		fault_set(fault, BLITD_ERROR_STATE, NULL,
			"cannot write to %s (%s); mend that, or give %s another folder", path, strerror(error),
			option_of(store));
}

bool store_has_saved(const struct store *store, uid_t uid, struct fault *fault)
{
	const struct part *part = tracker_find_part(store->tracker, uid);
	if (store->tracker->forgetful)
		return FAIL_NO_MEMORY(fault);
	if (!part || part->in[store->tier].outcome == PART_SAVED)
		return true;
	explain(store, &part->in[store->tier], fault);
	return false;
}

bool store_is_whole(const struct store *store)
{
	for_each_holding (holding, store)
		if (holding->outcome != PART_SAVED)
			return false;
	return true;
}

/* A disk that takes pictures and then fails must not be worn out by the tries. */
static int64_t retry_interval(const struct store *store)
{
	uint64_t written = store->tier == TIER_DISK ? store->writer.folder.written : 0;
	return MAX(RETRY_INTERVAL, wear_refill_time(written));
}

static void note_outcome(
	struct store *store, struct holding *holding, enum outcome outcome, int error)
{
	bool differs = holding->outcome != outcome;
	holding->outcome = outcome;
	holding->error = error;
	if (outcome == PART_FAILED)
		start_once(store, &store->retry_timer, retry_interval(store));
	if (!differs)
		return;
	char whose[48] = "blitd's own settings";
	if (holding->part->uid != OWN_UID)
		snprintf(whose, sizeof(whose), "what user %u keeps", holding->part->uid);
	if (outcome != PART_SAVED) {
		struct fault fault;
		explain(store, holding, &fault);
		log_error("cannot save %s, and the last saved state stays: %s", whose, fault.message);
	} else if (holding->update.changes.size) {
		log_info("%s can be saved in %s again", whose, store->writer.folder.path);
	}
}

/* Each item is as the journal now has it, and those of a failed update are unsaved again. */
static void end_update(struct store *store, struct holding *holding)
{
	struct update *update = &holding->update;
	enum tier tier = store->tier;
	update_for_each (change, update) {
		struct item *item = tracker_item(store->tracker, change->id);
		item->in[tier].filed = journal_get(&store->writer.journal, change->id) != NULL;
		if (update->error) {
			bool changed = item->changed;
			item_mark_unsaved(store->tracker, item, tier);
			item->in[tier].mends |= change->mends;
			item->changed = changed;
			item->due |= tier == TIER_DISK;
		} else if (tier == TIER_DISK && change->pixels) {
			lag_correct(item, change->written);
		}
		item_take_back(item, tier);
		pixels_unref(change->pixels);
		item_release(store->tracker, item);
	}
	if (!update->error)
		holding->saved_size = holding->update_size;
	note_outcome(store, holding, update->error ? PART_FAILED : PART_SAVED, update->error);
	buffer_finish(&update->changes);
}

/* Returns whether there is any that can be written again. */
static bool mend_damage(struct store *store)
{
	struct buffer *damaged = &store->writer.damaged;
	bool any = false;
	for (size_t i = 0; i < damaged->size / sizeof(uint32_t); i++) {
		struct item *item = tracker_item(store->tracker, ((uint32_t *)damaged->data)[i]);
		if (!item || !item_pixels(item) || item->in[store->tier].mends)
			continue;
		log_warning("a picture in %s is damaged, and will be written again; check that medium",
			store->writer.folder.path);
		item->in[store->tier].mends = any = true;
		item_mark_unsaved(store->tracker, item, store->tier);
	}
	buffer_finish(damaged);
	return any;
}

static void conclude(struct store *store)
{
	struct writer *writer = &store->writer;
	store->phase = STORE_IDLE;
	while (!list_empty(&writer->updates))
		end_update(store, CONTAINER_OF(list_pop(&writer->updates), struct holding, update.link));
	/* Whoever waits for this save relies on all of the state, and so waits for the repair too. */
	if (!mend_damage(store))
		store->saved_change = store->change;
	if (store->tier != TIER_DISK)
		return;
	lag_end(&store->lag, writer->folder.written);
	if (writer->journal.live_size)
		start_once(store, &store->scrub_timer, SCRUB_INTERVAL);
}

/* The thread. */

static void *run(void *data)
{
	struct store *store = data;
	writer_run(&store->writer);
	eventfd_write(store->finished.fd, 1);
	return NULL;
}

void store_start(struct store *store, bool keeps_deletions)
{
	store->writer.keeps_deletions = keeps_deletions;
	store->writer.folder.written = 0;
	store->phase = STORE_RUNNING;
	if (thread_start(&store->thread, run, store))
		return;
	/* Late frames are better than a lost scene. */
	writer_run(&store->writer);
	conclude(store);
	loop_hurry(store->loop);
}

void store_wait(struct store *store)
{
	if (store->phase != STORE_RUNNING)
		return;
	pthread_join(store->thread, NULL);
	eventfd_read(store->finished.fd, &(eventfd_t){0});
	conclude(store);
}

static void thread_finished(struct loop_watch *watch, uint32_t events)
{
	store_wait(CONTAINER_OF(watch, struct store, finished));
}

/* What goes into a save. */

/* A folder in memory counts as the daemon's, so all users together are limited too. */
static uint64_t limit_for(const struct store *store, const struct holding *holding)
{
	uint64_t left = limits_saved_total(store->limits);
	for_each_holding (other, store)
		if (other != holding)
			left -= MIN(left,
				other->outcome == PART_OVER_LIMIT ? other->saved_size
												  : MAX(other->size, other->saved_size));
	return MAX(MIN((uint64_t)store->limits->saved << 20, left),
		MAX(holding->saved_size, holding->part->granted));
}

static bool is_over_limit(const struct store *store, const struct holding *holding)
{
	return holding->part->error || holding->size > limit_for(store, holding);
}

static bool wants_saving(const struct store *store, const struct holding *holding)
{
	/* Another user may have made room. */
	if (holding->outcome == PART_OVER_LIMIT && !is_over_limit(store, holding))
		return true;
	return holding->retry || (holding->changed && holding->outcome != PART_FAILED) ||
		(holding->part->error && holding->outcome == PART_SAVED);
}

bool store_is_urgent(const struct store *store)
{
	return store->phase == STORE_IDLE && (store->scrub_is_due || store->writer.scrub_id);
}

bool store_has_changes(const struct store *store)
{
	for_each_holding (holding, store)
		if (wants_saving(store, holding))
			return true;
	return false;
}

/* One that has only left the disk gets no generation, and so removes nothing from memory. */
static bool add_change(struct update *update, struct item *item, enum tier tier)
{
	struct record_change *change = buffer_add(&update->changes, sizeof(*change));
	if (!change)
		return false;
	struct record *record = item->in[tier].lent = item_record_for(item, tier);
	struct pixels *pixels = record && record->chunk_count ? item_pixels(item) : NULL;
	*change = (struct record_change){item->id, record, item->record ? 0 : item->generation,
		.pixels = pixels ? pixels_ref(pixels) : NULL, item->in[tier].mends};
	item->in[tier].filed = true;
	item->in[tier].mends = false;
	item->due &= tier != TIER_DISK;
	list_remove(&item->in[tier].link);
	return true;
}

/* The disk may have a whole older picture, where a frozen item has a newer one that is damaged. */
static void drop_needless(struct holding *holding, enum tier tier)
{
	list_for_each_safe (struct item, item, &holding->unsaved, in[tier].link) {
		const struct record *record = item_record_for(item, tier);
		if (record ? tier == TIER_DISK && item->frozen && record->chunk_count
				   : !item->in[tier].filed) {
			list_remove(&item->in[tier].link);
			item->due &= tier != TIER_DISK;
		}
	}
}

/* The smallest go first, so that one which fills the folder fails alone. */
static void queue_update(struct store *store, struct holding *holding)
{
	struct list *updates = &store->writer.updates, *next = updates->next;
	while (next != updates && CONTAINER_OF(next, struct holding, update.link)->size < holding->size)
		next = next->next;
	list_append(next, &holding->update.link);
	holding->update_size = holding->size;
	/* So a user gets three quarters of the room that others have left. */
	holding->update.spared = holding->size / 3;
	holding->update.grows = holding->size > holding->saved_size && holding->part->uid != OWN_UID;
}

static void fill_update(struct store *store, struct holding *holding, bool last)
{
	enum tier tier = store->tier;
	bool lags = tier == TIER_DISK && !last;
	drop_needless(holding, tier);
	if (lags)
		lag_choose(&store->lag, store->tracker, holding->part, &store->writer.journal);
	holding->update.error = 0;
	holding->update.uid = holding->part->uid;
	list_for_each_safe (struct item, item, &holding->unsaved, in[tier].link)
		if ((!lags || item->due) && !add_change(&holding->update, item, tier))
			holding->update.error = ENOMEM;
	if (holding->update.changes.size && !holding->update.error) {
		queue_update(store, holding);
		return;
	}
	holding->update_size = holding->saved_size;
	end_update(store, holding);
}

static void collect(struct store *store, struct holding *holding, bool last)
{
	int error = holding->part->error;
	if (error == ENOMEM)
		note_outcome(store, holding, PART_FAILED, error);
	else if (is_over_limit(store, holding))
		note_outcome(store, holding, PART_OVER_LIMIT, 0);
	else
		fill_update(store, holding, last);
	holding->changed = holding->retry = false;
}

void store_collect(struct store *store, uint64_t change, const struct instant *now, bool last)
{
	struct writer *writer = &store->writer;
	lag_begin(&store->lag, loop_now(store->loop));
	for_each_holding (holding, store)
		if (last || wants_saving(store, holding))
			collect(store, holding, last);
	if (store->lag.leaves_some)
		start_once(store, &store->review_timer, REVIEW_INTERVAL);
	if (last)
		writer->scrub_id = 0;
	else if (store->scrub_is_due && !writer->scrub_id)
		writer->scrub_id = 1;
	store->scrub_is_due = false;
	writer->end = (struct save_end){*now, wear_spent(&store->lag.left)};
	store->change = change;
	/* Even with nothing to save, a run finds and mends what has been done to the files. */
	if (!list_empty(&writer->updates) || writer->scrub_id || (last && writer->journal.live_size))
		store->phase = STORE_READY;
	else
		store->saved_change = change;
}

void store_retry(struct store *store, struct part *part)
{
	part->in[store->tier].retry |= part->in[store->tier].outcome != PART_SAVED;
	part->changed |= part->error != 0;
}

static void retry_failed(struct loop_timer *timer)
{
	struct store *store = CONTAINER_OF(timer, struct store, retry_timer);
	for_each_holding (holding, store)
		if (holding->outcome == PART_FAILED)
			store_retry(store, holding->part);
}

static void review_lagging(struct loop_timer *timer)
{
	for_each_holding (holding, CONTAINER_OF(timer, struct store, review_timer))
		holding->changed |= !list_empty(&holding->unsaved);
}

static void ask_for_scrub(struct loop_timer *timer)
{
	CONTAINER_OF(timer, struct store, scrub_timer)->scrub_is_due = true;
}

bool store_init(struct store *store, struct loop *loop, struct tracker *tracker,
	const struct limits *limits, const char *path, enum tier tier)
{
	*store = (struct store){
		.loop = loop,
		.tracker = tracker,
		.limits = limits,
		.tier = tier,
		.writer.checked = loop_read_clock(CLOCK_REALTIME_COARSE),
		.finished = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), thread_finished},
		.retry_timer.expired = retry_failed,
		.review_timer.expired = review_lagging,
		.scrub_timer.expired = ask_for_scrub,
	};
	list_init(&store->writer.updates);
	lag_init(&store->lag, loop_now(loop));
	folder_init(&store->writer.folder, path, tier == TIER_DISK);
	if (store->finished.fd < 0 || !loop_add(loop, &store->finished, EPOLLIN)) {
		log_error("cannot wait for saves: %s; check the limits on memory and open files",
			strerror(errno));
		return false;
	}
	if (folder_open(&store->writer.folder))
		return true;
	if (errno == EWOULDBLOCK) {
		log_error("%s is in use for another saved state; give %s a folder of its own", path,
			option_of(store));
		return false;
	}
	log_error("cannot keep the scene in %s for now: %s; give %s a folder that blitd may write to",
		path, strerror(errno), option_of(store));
	return true;
}

void store_finish(struct store *store)
{
	store_wait(store);
	loop_timer_stop(&store->retry_timer);
	loop_timer_stop(&store->review_timer);
	loop_timer_stop(&store->scrub_timer);
	if (store->finished.fd >= 0) {
		loop_remove(store->loop, &store->finished);
		close(store->finished.fd);
	}
	journal_finish(&store->writer.journal);
	folder_finish(&store->writer.folder);
}
