#include "server/replay.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#include "scene/ticker.h"
#include "server/private.h"
#include "server/requests.h"

struct replay {
	struct server *server;
	struct user *user;
	struct transaction transaction;
	struct limits limits;
};

struct replay *replay_begin(struct server *server, uid_t uid, int64_t shift, struct fault *fault)
{
	struct replay *replay = malloc(sizeof(*replay));
	struct user *user = replay ? user_connect(server, uid, true, fault) : NULL;
	if (!user) {
		(void)FAIL_NO_MEMORY(fault);
		free(replay);
		return NULL;
	}
	*replay = (struct replay){server, user};
	transaction_init(&replay->transaction, server, &user->account);
	replay->transaction.replaying = true;
	replay->transaction.delay_shift = shift - scene_now(server->scene);
	return replay;
}

void replay_end(struct replay *replay)
{
	if (!replay)
		return;
	transaction_finish(&replay->transaction);
	replay->user->account.limits = replay->server->limits;
	user_disconnect(replay->user);
	server_note_change(replay->server);
	free(replay);
}

bool replay_user_has_kept(const struct replay *replay)
{
	return !list_empty(&replay->user->account.kept);
}

void replay_make_room(struct replay *replay, size_t ids, size_t subjects, size_t carriers)
{
	uint64_t carrier = sizeof(struct surface) + sizeof(struct palette_draft) + sizeof(uint32_t);
	uint64_t bytes =
		ids * sizeof(struct resource *) + subjects * sizeof(struct draft) + carriers * carrier;
	replay->limits = *replay->server->limits;
	replay->limits.memory += (int)(bytes >> 20) + 1;
	replay->limits.resources += (int)carriers;
	/* A screen surface has its output's size, whatever the limit. */
	replay->limits.side = BLITD_MAX_SIDE;
	replay->user->account.limits = &replay->limits;
}

static bool is_saved(uint32_t opcode)
{
	switch (opcode) {
	case WIRE_REQUEST_CREATE_SURFACE:
	case WIRE_REQUEST_CREATE_OBJECT:
	case WIRE_REQUEST_SET:
	case WIRE_REQUEST_SET_PALETTE:
	case WIRE_REQUEST_ANIMATE:
	case WIRE_REQUEST_SEQUENCE:
	case WIRE_REQUEST_REMOVE:
	case WIRE_REQUEST_SET_OUTPUT:
	case WIRE_REQUEST_SET_OUTPUT_PALETTE:
	case WIRE_REQUEST_SET_POINTER:
		return true;
	default:
		return false;
	}
}

bool replay_request(struct replay *replay, struct wire_header *message, struct fault *fault)
{
	struct transaction *transaction = &replay->transaction;
	union request request;
	fault->request = NULL;
	if (!is_saved(message->opcode))
		fault_set(fault, BLITD_ERROR_MALFORMED, NULL, "it has a request that is never saved");
	if (is_saved(message->opcode) && request_decode(message, &request, fault))
		transaction_add(transaction, message, &request);
	else
		transaction_fail(transaction, fault);
	if (transaction->fault.error)
		*fault = transaction->fault;
	return !transaction->fault.error;
}

static void await_text(struct transaction *transaction)
{
	struct pollfd watch = {scene_text_fd(transaction->scene), POLLIN};
	while (text_hold_waiting(&transaction->text)) {
		poll(&watch, 1, -1);
		eventfd_read(watch.fd, &(eventfd_t){0});
		scene_collect_text(transaction->scene);
	}
	text_hold_retry(&transaction->text);
}

bool replay_commit(struct replay *replay, struct fault *fault)
{
	struct transaction *transaction = &replay->transaction;
	enum commit_result result;
	while ((result = transaction_commit(transaction)) == COMMIT_WAITING)
		await_text(transaction);
	if (result == COMMIT_REFUSED) {
		*fault = transaction->fault;
		transaction_discard(transaction);
	}
	return result == COMMIT_APPLIED;
}

struct resource *replay_resource(const struct replay *replay, uint32_t id)
{
	return handle_peek(&replay->transaction, id);
}
