/* Requests that come from a saved state in place of a socket, and are checked like any others. */
#pragma once

#include <sys/types.h>

#include "scene/resource.h"
#include "server/server.h"

struct replay;

/* An animation's delay, plus `shift`, is the scene's time at its start. NULL with a fault. */
struct replay *replay_begin(struct server *server, uid_t uid, int64_t shift, struct fault *fault);
/* Drops what is neither committed nor kept. Tolerates NULL. */
void replay_end(struct replay *replay);

bool replay_user_has_kept(const struct replay *replay);
/*
 * Raises the user's limits, until the end, by what replaying itself takes: a table of `ids`, a
 * draft for each of its `subjects`, and the surfaces that are only `carriers` of palettes.
 */
void replay_make_room(struct replay *replay, size_t ids, size_t subjects, size_t carriers);

/* The message is whole. After a failure the commit is refused. */
bool replay_request(struct replay *replay, struct wire_header *message, struct fault *fault);
/* Blocks until its text is set. */
bool replay_commit(struct replay *replay, struct fault *fault);

/* NULL if the id is unused. */
struct resource *replay_resource(const struct replay *replay, uint32_t id);
