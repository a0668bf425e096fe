/*
 * The programs that connect again when the daemon restarts. A saved state lists them, so that the
 * next daemon can hold the old picture for them, and tell each which of its commits has survived.
 */
#pragma once

#include <sys/types.h>

#include "util/buffer.h"
#include "util/loop.h"

struct server;

enum returner_flag {
	RETURNER_AWAITED = 1, /* the picture is held until its first commit */
	RETURNER_LASTING = 2, /* one of its commits may not be on the disk yet */
};

/* As it is saved. */
struct returner {
	uint64_t token; /* from `identify`, or 0 */
	uint32_t pid; /* 0 if it is unknown */
	uint32_t commit; /* the serial of the last that was applied */
	uint32_t flags, reserved;
};

/* Adds a user's to a buffer. Unless they are `awaited`, no picture will be held for them. */
bool server_list_returners(
	const struct server *server, uid_t uid, bool awaited, struct buffer *out);

/* Remembers one of the daemon before, for as long as its process lives. */
void server_expect_returner(struct server *server, uid_t uid, const struct returner *returner);

/* Starts the wait for those. The time is real, also under the manual clock, as theirs is. */
void server_begin_hold(struct server *server, int64_t time);
/* Whether it goes on. Once this has said no, it always does. */
bool server_holds(struct server *server);

struct client;

/* For a connection that ends, and for the server. */
void returner_leave(const struct client *client);
void returners_finish(struct server *server);
