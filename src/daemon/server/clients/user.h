/* A user has a record for as long as it has a connection, anything kept, or time to make up for. */
#pragma once

#include "daemon/scene/edit/edit.h"
#include "daemon/server/clients/roster.h"

struct user {
	struct account account;
	struct edit edit;
	bool paused; /* its requests wait for a save */
	struct list link; /* in server.users */
	size_t connections;
	size_t contenders; /* of those, for this iteration's slice */
	size_t buffered; /* bytes in their queues */
	/* That those of each priority have had in this iteration. */
	int64_t iteration_time[BLITD_PRIORITY_HIGH + 1];
	int64_t active_until; /* a while after its last request, or change on the screen */
	size_t events; /* that they have been sent since the last iteration */
	uint32_t damages_seen; /* of its account's */
	int64_t overrun; /* of a request that still holds it, and which it has yet to pay for */
	int64_t in_debt_until; /* for the time that it has held up the loop */
	struct loop_timer rest; /* while it runs, their requests wait */
};

/* The user's record, with one more connection. Returns NULL with a fault. */
struct user *user_connect(struct server *server, uid_t uid, bool admin, struct fault *fault);
void user_disconnect(struct user *user);
/* NULL if it has no record. */
struct user *server_find_user(const struct server *server, uid_t uid);
/* Ends the records of those that have no connection, hold nothing and owe nothing. */
void users_forget_idle(struct server *server);
/* Removes all that is kept. No connection may be left. */
void users_destroy(struct server *server);

void server_visit_kept(
	const struct server *server, void (*visit)(void *data, struct resource *resource), void *data);
bool server_keeps_for_reboot(const struct server *server, uid_t uid);

/* Whether a request of this user is under way, and may have left its objects half edited. */
bool server_is_editing(const struct server *server, uid_t uid);
/* Has the user begin no more requests, until all are resumed. */
void server_pause_user(struct server *server, uid_t uid);
void server_resume_users(struct server *server);
