#include "daemon/server/replay.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#include "daemon/server/session.h"
#include "daemon/server/transaction/handlers.h"

struct replay {
	struct server *server;
	struct user *user;
	struct transaction transaction;
	struct limits limits;
};

struct replay *replay_begin(struct server *server, uid_t uid, struct fault *fault)
{
	struct replay *replay = malloc(sizeof(*replay));
	struct user *user = replay ? user_connect(server, uid, true, fault) : NULL;
	if (!user) {
		(void)FAIL_NO_MEMORY(fault);
		free(replay);
		return NULL;
	}
	*replay = (struct replay){server, user, .limits = *server->limits};
	replay->limits.side = BLITD_MAX_SIDE;
	replay->limits.depth = BLITD_MAX_DEPTH;
	replay->limits.text = BLITD_MAX_STRING;
	replay->limits.pieces = BLITD_MAX_PIECES;
	user->account.limits = &replay->limits;
	user->account.restoring = true;
	transaction_init(&replay->transaction, &server->context, &user->account);
	replay->transaction.replaying = true;
	return replay;
}

void replay_end(struct replay *replay)
{
	if (!replay)
		return;
	transaction_finish(&replay->transaction, UNLIMITED);
	edit_advance(&replay->user->edit, true, UNLIMITED);
	replay->user->account.limits = replay->server->limits;
	replay->user->account.restoring = false;
	user_disconnect(replay->user);
	server_note_change(replay->server);
	free(replay);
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
	case WIRE_REQUEST_SET_OUTPUT:
	case WIRE_REQUEST_SET_OUTPUT_PALETTE:
	case WIRE_REQUEST_SET_POINTER:
		return true;
	default:
		return false;
	}
}

void replay_request(struct replay *replay, struct wire_header *message)
{
	struct transaction *transaction = &replay->transaction;
	union request request;
	struct fault fault;
	fault.request = NULL;
	if (!is_saved(message->opcode))
		fault_set(&fault, BLITD_ERROR_MALFORMED, NULL, "it has a request that is never saved");
	if (is_saved(message->opcode) && request_decode(message, &request, &fault))
		transaction_add(transaction, message, &request);
	else
		transaction_fail(transaction, &fault);
}

bool replay_commit(struct replay *replay, struct fault *fault)
{
	struct transaction *transaction = &replay->transaction;
	struct pollfd watch = {scene_text_fd(transaction->scene), POLLIN};
	edit_advance(transaction->edit, false, UNLIMITED);
	while (!transaction_commit(transaction, UNLIMITED)) {
		poll(&watch, 1, -1);
		eventfd_read(watch.fd, &(eventfd_t){0});
		scene_collect_text(transaction->scene);
	}
	if (!transaction->fault.error)
		return true;
	*fault = transaction->fault;
	replay_discard(replay);
	return false;
}

void replay_discard(struct replay *replay)
{
	transaction_discard(&replay->transaction, UNLIMITED);
}

static struct resource *bind_alone(struct replay *replay, uint32_t id, struct resource *resource)
{
	struct fault ignored;
	handle_bind(&replay->transaction, id, resource);
	return replay_commit(replay, &ignored) ? resource : NULL;
}

struct resource *replay_find(struct replay *replay, uint32_t id, bool is_surface, const char *name)
{
	const struct account *account = &replay->user->account;
	const struct name *found =
		names_find(is_surface ? &account->surfaces : &account->objects, name);
	return found ? bind_alone(replay, id, found->resource) : NULL;
}

struct resource *replay_make_clear(struct replay *replay, uint32_t id)
{
	struct fault ignored;
	run_create_surface(&replay->transaction,
		&(union request){.create_surface = {id, 1, 1, BLITD_FORMAT_ARGB8888, ""}});
	return replay_commit(replay, &ignored) ? replay_resource(replay, id) : NULL;
}

bool replay_has_room(const struct replay *replay, uint64_t size, struct fault *fault)
{
	return account_has_room(&replay->user->account, GOOD_MEMORY, size, fault);
}

void replay_catch_up(struct replay *replay)
{
	scene_catch_up(replay->server->context.scene, NULL, BUDGET_MOST);
	scene_await_text(replay->server->context.scene);
}

struct resource *replay_resource(const struct replay *replay, uint32_t id)
{
	return handle_peek(&replay->transaction, id);
}
