/* Plays the records that the tracker has inherited into the server, as their users' requests. */
#pragma once

#include "daemon/server/server.h"
#include "daemon/state/tracking/tracker.h"

/*
 * Each record is a transaction of its own, so one that is refused costs only itself and its
 * children. Those stay frozen, and are tried again at the next start. Pixels come from any of the
 * folders. It blocks until all text is laid out.
 */
void restore(struct tracker *tracker, struct server *server, const struct folder *const *folders,
	size_t folder_count);
