/* Keeps one folder up to date with the scene. Files are written on a thread of their own. */
#pragma once

#include <pthread.h>

#include "server/server.h"
#include "state/tracker.h"
#include "util/loop.h"

struct store {
	struct loop *loop;
	struct server *server;
	const struct limits *limits;
	struct folder folder; /* the thread's, while `busy` */
	struct list updates; /* likewise */
	struct tracker tracker;
	int64_t last_start;
	struct loop_timer timer, retry_timer;
	bool gathering; /* there is news, and the timer has been started for it */
	bool stale; /* the files need writing, even if the tracker has no news */
	bool busy;
	pthread_t thread;
	struct loop_watch finished; /* an eventfd */

	/* Of the save that is under way, or was last. */
	struct state_time time;
	uint32_t returning;
	uint64_t change;
	int result; /* the thread's errno */

	int error; /* of the last that has ended, if it failed for everyone */
	bool unreported;
};

/* On failure logs one line with the cause and the fix; it must still be finished. */
bool store_init(struct store *store, struct loop *loop, struct server *server,
	const struct limits *limits, const char *path, enum blitd_keep keep);
void store_finish(struct store *store);

bool store_has_news(const struct store *store);
/* Makes news of the parts that could not be saved, or of those whose users wait for a save. */
void store_retry(struct store *store, bool only_awaited);

/* How the last save that has ended went for a user. */
bool store_has_saved(const struct store *store, uid_t uid, struct fault *fault);

/* Whether to start a save now. If it is too soon, the loop will wake when it is not. */
bool store_is_due(struct store *store, bool urgent);

/* Saves the scene as it is, with the `time`, `returning` and `change` that the caller has set. */
void store_start(struct store *store);
/* Blocks until it is not busy. */
void store_wait(struct store *store);
