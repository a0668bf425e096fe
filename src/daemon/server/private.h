/* What the server's own files share. */
#pragma once

#include "daemon/scene/time/animation.h"
#include "daemon/server/connection/admins.h"
#include "daemon/server/connection/connection.h"
#include "daemon/server/connection/handouts.h"
#include "daemon/server/connection/listener.h"
#include "daemon/server/requests/viewers.h"
#include "daemon/server/routing.h"
#include "daemon/server/server.h"
#include "daemon/server/transaction/transaction.h"

struct user {
	struct account account;
	struct list link; /* in server.users */
	size_t connections;
	size_t contenders; /* of those, for this iteration's slice */
	size_t buffered; /* bytes in their queues */
	/* That those of each priority have had in this iteration. */
	int64_t iteration_time[BLITD_PRIORITY_HIGH + 1];
	int64_t active_until; /* a while after its last request, or change on the screen */
	size_t events; /* that they have been sent since the last iteration */
	uint32_t damages_seen; /* of its account's */
	int64_t in_debt_until; /* for the time that it has held up the loop */
	struct loop_timer rest; /* while it runs, their requests wait */
};

struct server {
	struct loop *loop;
	struct server_context context;
	struct listener listener;
	struct admins admins;
	struct loop_watch accepting;
	struct loop_watch text_watch;
	struct loop_timer text_retry;
	struct loop_timer accept_pause;
	struct list users, clients, viewers;
	struct list absentees; /* that the daemon before left */
	struct loop_watch hold_timer; /* a timerfd while the picture is held for those, or -1 */
	bool lasting; /* the commit under way concerns the disk */
	const struct limits *limits;
	struct total total;
	struct handouts handouts;
	uint32_t client_count;
	int slice_shift; /* how often slices have been halved to suit the processor */
	int64_t iteration_start;
	int64_t host_time; /* of the slice under way: what the host took over its changes */
	uint32_t most_clients; /* past this many, descriptors are left for administrators */
	int64_t quiet_until; /* no dropped client is logged before this */
	uint64_t change; /* the number of the last */
	struct routing routing;
};

struct client {
	struct server *server;
	struct list link; /* in server.clients */
	struct user *user;
	pid_t pid;
	bool admin;
	uint32_t priority; /* enum blitd_priority */
	struct share share;
	size_t buffered; /* its part of the user's */
	size_t charged; /* to the user, for itself and its queues */
	size_t unread; /* bytes of events queued since it last took a packet */
	bool due; /* for a slice in this iteration */
	bool greeted;
	bool has_work; /* its socket is readable, or it used up its last slice */
	bool doomed; /* it ends at the next server_work() */

	struct connection connection;
	struct loop_watch watch;
	uint32_t watched; /* epoll events */
	struct transaction transaction;
	struct wire_header *postponed; /* a request to run again once its text is ready */
	int64_t query_cost; /* in pixels: what the request being answered takes from the slice */
	bool listens; /* to the events of all its user's objects */
	struct list waits;
	struct viewer *viewer; /* once it has watched */
	struct buffer unshown, unsaved; /* struct pending_reply, oldest first */
	bool lasting; /* one of its commits concerns the disk, and is not known to be there */
	bool committed; /* at least once */
	uint32_t last_commit; /* its serial */

	uint64_t token; /* by which the next daemon will know it, or 0 */
	bool returns; /* after a restart */
	bool has_returned; /* in place of an absentee */
	bool awaited; /* and the picture is held until it commits */

	struct {
		char output[sizeof(((struct scene_view *)0)->name)];
		uint32_t every; /* 0 when it wants none */
		bool started;
		uint64_t sequence; /* of the last that was sent */
	} frames;
};

/* Answers a request that is no part of a transaction, or returns false with a fault. */
typedef bool query_handler(
	struct client *client, const union request *request, struct fault *fault);

/* A commit that is yet to be answered. */
struct pending_reply {
	uint64_t change;
	uint32_t serial;
	bool lasting; /* it waits for the disk too */
};

/* server.c */

void server_note_change(struct server *server);
/* The number of the output with this name, or of the first for an empty one. */
bool server_find_output(const struct server *server, const char *name, size_t *output);

/* requests/commit.c */

query_handler answer_commit;

/* returners.c */

query_handler answer_identify, answer_returns;
void returner_leave(const struct client *client);
void returners_finish(struct server *server);

/* refreshes.c */

query_handler answer_frames;

/* client.c */

/* Takes over the descriptor, even when it fails. */
void client_create(struct server *server, int fd);
/* Returns whether the scene changed. */
bool client_destroy(struct client *client);
/* Handles requests until the budget is spent or the time is past; sets `has_work` and `doomed`. */
void client_work(struct client *client, int64_t budget, int64_t deadline);

/* Reads a whole message with a known opcode, and checks its enumerations. */
bool request_decode(struct wire_header *message, union request *request, struct fault *fault);

/* sending.c */

void client_flush(struct client *client);
/* Whether its requests wait until it has read more events. */
bool client_congested(const struct client *client);
/* Charges its user for what it holds now. Returns false, with a fault, if that passes a limit. */
bool client_weigh(struct client *client, struct fault *fault);
/* Takes back all such charges. */
void client_refund(struct client *client);

void client_send(struct client *client, enum wire_event event, const void *fields);
void client_send_done(struct client *client, uint32_t serial);
/*
 * Sends an event that it did not ask for. While it is not reading, that replaces a queued one with
 * the same key, unless the key is 0; and after too many the connection ends.
 */
void client_tell(struct client *client, enum wire_event event, const void *fields, uint64_t key);
void client_send_fd(struct client *client, enum wire_event event, const void *fields, int fd);
/* With serial 0, also ends the connection. */
void client_refuse(
	struct client *client, uint32_t serial, const struct fault *fault, uint32_t mark);

/* Whether it is told of what happens to a resource. */
bool client_hears(const struct client *client, const struct resource *resource);
/* Its id for a resource, or 0. Of several: the one that created it, `guess`, or the lowest. */
uint32_t client_id_for(
	const struct client *client, const struct resource *resource, uint32_t guess);

/* schedule.c */

/* Whether its requests wait: for it to read, for its text, or for its user's rest to end. */
bool client_stalled(struct client *client);
/* Whether server_work() has something to do for it. */
bool client_runnable(struct client *client);

/* text.c */

void server_text_ready(struct loop_watch *watch, uint32_t events);
/* If text has failed for want of memory or threads, sees that labels try again in a while. */
void server_retry_text(struct server *server);

/* users.c */

/* The user's record, with one more connection. Returns NULL with a fault. */
struct user *user_connect(struct server *server, uid_t uid, bool admin, struct fault *fault);
void user_disconnect(struct user *user);
/* NULL if it has no record. */
struct user *server_find_user(const struct server *server, uid_t uid);
/* Ends the records of those that have no connection, hold nothing and owe nothing. */
void users_forget_idle(struct server *server);
/* Removes all that is kept. No connection may be left. */
void users_destroy(struct server *server);

/* queries.c */

query_handler answer_lock, answer_status, answer_modes, answer_screenshot, answer_step, answer_lend;
/* As server_find_output(), with a fault. An empty name means the first, even if there is none. */
bool find_output(
	const struct server *server, const char *name, size_t *output, struct fault *fault);
void send_outputs(struct client *client, uint32_t serial);

/* inject.c, list.c, overlaps.c, schedule.c and text.c */

query_handler answer_inject, answer_list, answer_list_outputs, answer_overlaps, answer_priority,
	answer_measure;

/* time.c */

query_handler answer_wait, answer_listen;
void client_cancel_waits(struct client *client);
extern const struct time_listener server_time_listener;
