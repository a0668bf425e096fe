/*
 * Requests that come from a saved state in place of a socket. They are checked like any others, but
 * were accepted once, and so only the limit on all memory together holds for them.
 */
#pragma once

#include <sys/types.h>

#include "daemon/scene/resource/resource.h"
#include "daemon/server/server.h"

struct replay;

/* NULL with a fault. */
struct replay *replay_begin(struct server *server, uid_t uid, struct fault *fault);
/* Drops what is neither committed nor kept. Tolerates NULL. */
void replay_end(struct replay *replay);

/*
 * The message is whole. A failure waits for the commit. An animation's delay is the scene's time at
 * its start.
 */
void replay_request(struct replay *replay, struct wire_header *message);
bool replay_commit(struct replay *replay, struct fault *fault);
void replay_discard(struct replay *replay);

/* Each is a transaction of its own, which gives an unused id a meaning, or else gives NULL. */
struct resource *replay_find(struct replay *replay, uint32_t id, bool is_surface, const char *name);
struct resource *replay_make_clear(struct replay *replay, uint32_t id); /* a surface of one pixel */

/* NULL if the id is unused. */
struct resource *replay_resource(const struct replay *replay, uint32_t id);

/* Whether the user could take so many bytes more. */
bool replay_has_room(const struct replay *replay, uint64_t size, struct fault *fault);

/* Brings what is animated up to the present, and blocks until all text is laid out. */
void replay_catch_up(struct replay *replay);
