/* The `commit` request, and its answers at each stage. */
#include "server/private.h"

bool answer_commit(struct client *client, const union request *request, struct fault *fault)
{
	struct transaction *transaction = &client->transaction;
	uint32_t serial = request->commit.serial, stages = request->commit.stages;
	if (!buffer_reserve(&client->unshown, sizeof(struct promise)) ||
		!buffer_reserve(&client->unsaved, sizeof(struct promise))) {
		(void)FAIL_NO_MEMORY(fault);
		transaction_fail(transaction, fault);
	}
	enum commit_result result = transaction_commit(transaction);
	if (result == COMMIT_WAITING)
		return true;
	if (result == COMMIT_REFUSED) {
		client_refuse(client, serial, &transaction->fault, transaction->mark);
		transaction_discard(transaction);
		return true;
	}
	if (stages & BLITD_STAGE_APPLIED)
		client_send(client, WIRE_EVENT_APPLIED, &(struct event_applied){serial});
	struct promise promise = {client->server->change + 1, serial};
	if (stages & BLITD_STAGE_SHOWN)
		*(struct promise *)buffer_add(&client->unshown, sizeof(promise)) = promise;
	if (stages & BLITD_STAGE_SAVED)
		*(struct promise *)buffer_add(&client->unsaved, sizeof(promise)) = promise;
	client->committed = true;
	server_note_change(client->server);
	return true;
}

/* Sends an event, whose first field is the serial, for each promise up to a change. */
static void keep_promises(struct client *client, struct buffer *promises, uint64_t change,
	enum wire_event event, uint32_t *serial)
{
	const struct promise *first = promises->data;
	size_t count = 0;
	for (; count < promises->size / sizeof(*first) && first[count].change <= change; count++) {
		*serial = first[count].serial;
		client_send(client, event, serial);
	}
	buffer_consume(promises, count * sizeof(*first));
}

void server_shown(struct server *server, uint64_t change, bool visible, int64_t time)
{
	struct event_shown event = {0, visible, time};
	list_for_each (struct client, client, &server->clients, link)
		keep_promises(client, &client->unshown, change, WIRE_EVENT_SHOWN, &event.serial);
}

void server_saved(struct server *server, uint64_t change,
	bool (*has_saved)(const void *data, uid_t uid, struct fault *fault), const void *data)
{
	list_for_each (struct client, client, &server->clients, link) {
		struct fault fault;
		bool failed = client->unsaved.size && !has_saved(data, client->user->account.uid, &fault);
		struct event_saved event = {0, failed ? fault.error : 0, failed ? fault.message : ""};
		keep_promises(client, &client->unsaved, change, WIRE_EVENT_SAVED, &event.serial);
	}
}

bool server_awaits_save(const struct server *server, const uid_t *uid)
{
	list_for_each (struct client, client, &server->clients, link)
		if (client->unsaved.size && (!uid || client->user->account.uid == *uid))
			return true;
	return false;
}
