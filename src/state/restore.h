/* Plays a loaded state into the server, as its users' own requests. */
#pragma once

#include "server/server.h"
#include "state/folder.h"

/*
 * `shift` turns a saved time into one of the scene's. Each user's part is restored whole or not at
 * all; the fault is that of the first that was not. A user who has something kept is left alone.
 */
bool restore(const struct folder *folder, struct server *server, struct scene *scene, int64_t shift,
	struct fault *fault);
