#pragma once

/* Waiting, for commands that run long enough to meet a restart of the daemon. */

#include "tools/ctl/session/session.h"

#define AWAIT_NO_FILE (-1)
#define AWAIT_FOREVER INT64_MAX

enum awaited {
	AWAITED_DONE, /* The file can be read, or the time has come. */
	AWAITED_RESTART, /* The open transaction and all that was not kept are gone. */
	AWAITED_LOSS, /* The daemon has not come back. */
};

/* On CLOCK_MONOTONIC. */
int64_t await_now(void);

/* The time so much later, or AWAIT_FOREVER. */
int64_t await_after(int64_t time, int64_t duration);

/* Waits for `fd` or `deadline`, and meanwhile drops the events of a session that is connected. */
enum awaited await(struct session *session, int fd, int64_t deadline, GError **error);

/*
 * Whether to try again what has just failed for want of a daemon. It waits for one to come back.
 * `tries` counts, from 0, so that something that ends every connection is not tried for ever.
 */
bool await_retry(struct session *session, const GError *failure, unsigned *tries);
