#include "state/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "scene/ticker.h"
#include "scene/watch.h"
#include "state/restore.h"
#include "state/store.h"
#include "util/log.h"

/* A start can also be cut short by a kill or a power cut, so one proves nothing. */
#define MAX_TRIALS 3
#define MAX_SHIFT (INT64_MAX / 8)

struct state {
	struct loop *loop;
	struct scene *scene;
	struct server *server;
	struct state_config config;
	struct store stores[2]; /* those that are configured, the one in memory first */
	size_t store_count;
	struct store *memory; /* or NULL */
	const struct store *on_trial;
	bool restored; /* until then a save would wipe out the last one */
	struct own_subject outputs, pointer;
	struct pointer_look first_look, last_look;
	uint32_t returning;
	uint64_t reported; /* the last change that the server has been told of */
};

static void resource_changed(void *data, struct resource *resource)
{
	struct state *state = data;
	for (size_t i = 0; i < state->store_count; i++)
		tracker_note_resource(&state->stores[i].tracker, resource);
}

static void palette_changed(void *data, struct palette *palette)
{
	struct state *state = data;
	for (size_t i = 0; i < state->store_count; i++)
		tracker_note_palette(&state->stores[i].tracker, palette);
}

static void encode_outputs(struct own_subject *subject, struct encoder *encoder)
{
	const struct state *state = CONTAINER_OF(subject, struct state, outputs);
	state->config.encode_outputs(state->config.data, encoder);
	if (encoder->requests.size || encoder->failed)
		encoder->kind = RECORD_OUTPUTS;
}

static bool same_look(struct pointer_look a, struct pointer_look b)
{
	return a.enabled == b.enabled && a.surface == b.surface && a.hot_x == b.hot_x &&
		a.hot_y == b.hot_y;
}

static void encode_look(struct own_subject *subject, struct encoder *encoder)
{
	const struct state *state = CONTAINER_OF(subject, struct state, pointer);
	struct pointer_look look = pointer_look(server_pointer(state->server));
	if (!same_look(look, state->first_look))
		encode_pointer(encoder, &look);
}

void state_note_outputs(struct state *state)
{
	if (state->memory)
		tracker_note_own(&state->memory->tracker, &state->outputs);
}

static bool add_store(struct state *state, const char *path, enum blitd_keep keep)
{
	return !path ||
		store_init(&state->stores[state->store_count++], state->loop, state->server,
			state->config.limits, path, keep);
}

struct state *state_create(struct loop *loop, struct scene *scene, struct server *server,
	const struct state_config *config)
{
	static const struct scene_watcher watcher = {resource_changed, palette_changed};
	struct state *state = malloc(sizeof(*state));
	if (!state) {
		log_error("out of memory; free some and try again");
		return NULL;
	}
	*state = (struct state){
		loop, scene, server, *config, .outputs = {encode_outputs}, .pointer = {encode_look}};
	state->first_look = state->last_look = pointer_look(server_pointer(server));
	if (!add_store(state, config->state_dir, BLITD_KEEP_RESTART) ||
		!add_store(state, config->persist_dir, BLITD_KEEP_REBOOT)) {
		state_destroy(state, false);
		return NULL;
	}
	state->memory = config->state_dir ? &state->stores[0] : NULL;
	if (state->store_count)
		scene_set_watcher(scene, &watcher, state);
	return state;
}

static struct state_time time_now(const struct state *state)
{
	return (struct state_time){
		scene_now(state->scene), loop_read_clock(CLOCK_BOOTTIME), loop_read_clock(CLOCK_REALTIME)};
}

static int64_t bounded(int64_t time)
{
	return CLAMP(time, -MAX_SHIFT * 2, MAX_SHIFT * 2);
}

/* A board without a battery starts with its date in the past, and then no time has passed. */
static int64_t find_shift(const struct state *state, const struct folder *folder)
{
	struct state_time then = folder->header.time, now = time_now(state);
	bool same_boot = !folder->durable && now.boot >= then.boot;
	int64_t downtime = same_boot ? now.boot - bounded(then.boot) : now.real - bounded(then.real);
	if (state->config.manual_clock || downtime < 0)
		downtime = 0;
	return CLAMP(now.scene - downtime - bounded(then.scene), -MAX_SHIFT, MAX_SHIFT);
}

/* Returns false if it is only memory that is lacking, and the state should stay where it is. */
static bool set_aside(struct store *store, const struct fault *cause)
{
	struct folder *folder = &store->folder;
	char name[32];
	if (cause->error == BLITD_ERROR_MEMORY) {
		log_error(
			"out of memory for the state saved in %s; free some, or move that away", folder->path);
		return false;
	}
	store->stale = false;
	if (folder_set_aside(folder, name))
		log_error("the state saved in %s is not restored, since %s; it is set aside in %s there",
			folder->path, cause->message, name);
	else
		log_error("the state saved in %s is not restored, since %s, and cannot be set aside: %s; "
				  "move it away and start blitd again",
			folder->path, cause->message, strerror(errno));
	return true;
}

static bool load(struct store *store, struct fault *fault)
{
	/* It may lag behind what will be restored. */
	store->stale = true;
	return journal_load(&store->folder, fault) &&
		(tracker_inherit(&store->tracker, &store->folder) || FAIL_NO_MEMORY(fault));
}

static bool restore_from(struct state *state, struct store *store, struct fault *fault)
{
	struct folder *folder = &store->folder;
	state->on_trial = store;
	if (folder_begin_trial(folder) >= MAX_TRIALS)
		return FAIL(fault, BLITD_ERROR_STATE, NULL,
			"%d starts with it ended before the first frame", MAX_TRIALS);
	return restore(folder, state->server, state->scene, find_shift(state, folder), fault);
}

bool state_restore(struct state *state, uint32_t *returning)
{
	struct store *end = state->stores + state->store_count;
	struct fault fault;
	/* Also one that is not needed, or a damaged or newer one would be overwritten. */
	for (struct store *store = state->stores; store < end; store++)
		if (journal_exists(&store->folder) && !load(store, &fault) && !set_aside(store, &fault))
			return false;
	*returning = 0;
	for (struct store *store = state->stores; store < end; store++) {
		if (!journal_exists(&store->folder))
			continue;
		if (restore_from(state, store, &fault)) {
			*returning = store->folder.header.returning;
			break;
		}
		if (!set_aside(store, &fault))
			return false;
	}
	state->restored = true;
	return true;
}

void state_end_trial(struct state *state)
{
	if (state->on_trial)
		folder_end_trial(&state->on_trial->folder);
	state->on_trial = NULL;
}

static void note_kept(void *data, struct resource *resource)
{
	tracker_note_resource(data, resource);
}

static void start_save(struct state *state, struct store *store, uint64_t change)
{
	if (store->tracker.forgetful) {
		store->tracker.forgetful = false;
		server_visit_kept(state->server, note_kept, &store->tracker);
		if (store == state->memory) {
			tracker_note_own(&store->tracker, &state->outputs);
			tracker_note_own(&store->tracker, &state->pointer);
		}
	}
	store->time = time_now(state);
	store->returning = store == state->memory ? state->returning : 0;
	store->change = change;
	store_start(store);
}

/* What changes with no word from the scene. */
static void note_daemon(struct state *state, uint32_t returning)
{
	struct pointer_look look = pointer_look(server_pointer(state->server));
	if (!same_look(look, state->last_look))
		tracker_note_own(&state->memory->tracker, &state->pointer);
	state->last_look = look;
	state->memory->stale |= returning != state->returning;
	state->returning = returning;
}

static bool has_saved(const void *data, uid_t uid, struct fault *fault)
{
	const struct state *state = data;
	return !state->memory || store_has_saved(state->memory, uid, fault);
}

static void report(struct state *state, uint64_t change)
{
	if (change > state->reported)
		server_saved(state->server, change, has_saved, state);
	state->reported = MAX(state->reported, change);
}

static void report_last_save(struct state *state)
{
	struct store *memory = state->memory;
	if (memory && memory->unreported) {
		memory->unreported = false;
		report(state, memory->change);
	}
}

void state_update(struct state *state, uint64_t last_change)
{
	struct store *memory = state->memory;
	report_last_save(state);
	if (memory)
		note_daemon(state, server_count_returning(state->server, false));
	if (memory && !memory->busy)
		store_retry(memory, true);
	for (size_t i = 0; i < state->store_count; i++) {
		struct store *store = &state->stores[i];
		if (store_is_due(store, store == memory && server_awaits_save(state->server, NULL)))
			start_save(state, store, last_change);
	}
	report_last_save(state);
	if (!memory || !(memory->busy || store_has_news(memory)))
		report(state, last_change);
}

void state_destroy(struct state *state, bool has_successor)
{
	if (!state)
		return;
	state_end_trial(state);
	if (state->memory)
		note_daemon(state, has_successor ? server_count_returning(state->server, false) : 0);
	for (size_t i = 0; state->restored && i < state->store_count; i++) {
		struct store *store = &state->stores[i];
		store_wait(store);
		store_retry(store, false);
		if (store_has_news(store))
			start_save(state, store, 0);
	}
	scene_set_watcher(state->scene, NULL, NULL);
	for (size_t i = 0; i < state->store_count; i++)
		store_finish(&state->stores[i]);
	free(state);
}
