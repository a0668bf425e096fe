/* The socket side of the daemon, as the frame loop sees it. */
#pragma once

#include <sys/types.h>

#include "daemon/server/transaction/host.h"
#include "util/loop.h"

struct server;

struct server_config {
	const char *path; /* of the socket */
	int inherited_socket; /* listens already, in place of `path`; or -1 */
	const char *admin_group; /* must outlive the server */
	const struct limits *limits; /* likewise; they may change between iterations */
	bool pointer; /* it may show, until a client says otherwise */
};

/*
 * Listens at the path, replacing a socket that no daemon holds. On failure logs one line with the
 * cause and the fix, and returns NULL. The host is not called before the loop's first iteration.
 */
struct server *server_create(struct loop *loop, struct scene *scene,
	const struct server_config *config, const struct server_host *host, void *data);
/* Ends every connection, and removes every resource and the socket. Does not call the host. */
void server_destroy(struct server *server);

/*
 * Gives each client with requests a bounded slice. Call it after each iteration of the loop, before
 * painting. Returns true if work remains, in which case the next iteration must not block.
 */
bool server_work(struct server *server);

/* Counts time that the loop has spent on a user outside its slices, as if it were one. */
void server_bill(struct server *server, uid_t uid, int64_t spent);

/* Sends queued events. Call it last before each iteration of the loop. */
void server_flush(struct server *server);

/* Passes on what the scene reports. */
void server_damaged(struct server *server, struct rect area);

/* Every change up to this one is on each active output; with none active, `visible` is false. */
void server_shown(struct server *server, uint64_t change, bool visible, int64_t time);

/* NULL for none. */
void server_set_watcher(struct server *server, const struct server_watcher *watcher, void *data);

/* The commit under way, if there is one, is not saved until the disk has it too. */
void server_note_lasting(struct server *server);

struct save_report {
	uint64_t change, lasting_change; /* saving has ended up to these: in memory, and on the disk */
	/* How it ended for a user. */
	bool (*has_saved)(const void *data, uid_t uid, bool lasting, struct fault *fault);
	const void *data;
};

void server_saved(struct server *server, const struct save_report *report);
/*
 * Whether a connection of this user, or for NULL any, waits for the save of a change after this
 * one; if `lasting`, on the disk.
 */
bool server_awaits_save(
	const struct server *server, const uid_t *uid, uint64_t change, bool lasting);
void server_visit_kept(
	const struct server *server, void (*visit)(void *data, struct resource *resource), void *data);
bool server_keeps_for_reboot(const struct server *server, uid_t uid);

/* Whether a client follows this output's refreshes, which must then be reported even when idle. */
bool server_wants_refreshes(const struct server *server, size_t output);
/* `sequence` counts refreshes, so it jumps over those that were not reported. */
void server_refreshed(struct server *server, size_t output, uint64_t sequence, int64_t time);

/* Tells every client that an output has appeared or changed. */
void server_output_changed(struct server *server, const struct event_output *event);

struct pointer *server_pointer(const struct server *server);

/* Brings an event, in the scene's coordinates and with no id or name, to the object it is for. */
void server_input(struct server *server, const struct event_input *event);
/* Cancels the touches and releases the keys of objects that have lost them as the scene changed. */
void server_review_input(struct server *server);
/* The same for every touch and key. */
void server_cancel_input(struct server *server);
