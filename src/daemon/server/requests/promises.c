/* The `commit` request, and its answers at each stage. */
#include "daemon/server/private.h"

bool answer_commit(struct client *client, const union request *request, struct fault *fault)
{
	struct transaction *transaction = &client->transaction;
	uint32_t serial = request->commit.serial, stages = request->commit.stages;
	if (!buffer_reserve(&client->unshown, sizeof(struct promise)) ||
		!buffer_reserve(&client->unsaved, sizeof(struct promise))) {
		(void)FAIL_NO_MEMORY(fault);
		transaction_fail(transaction, fault);
	}
	client->server->lasting = false;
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
	client->committed = true;
	client->last_commit = serial;
	server_note_change(client->server);
	client->lasting |= client->server->lasting;
	promise.lasting = client->lasting;
	if (stages & BLITD_STAGE_SAVED)
		*(struct promise *)buffer_add(&client->unsaved, sizeof(promise)) = promise;
	return true;
}

void server_note_lasting(struct server *server)
{
	server->lasting = true;
}

static size_t promise_count(const struct buffer *promises)
{
	return promises->size / sizeof(struct promise);
}

void server_shown(struct server *server, uint64_t change, bool visible, int64_t time)
{
	list_for_each (struct client, client, &server->clients, link) {
		const struct promise *first = client->unshown.data;
		size_t count = 0;
		for (; count < promise_count(&client->unshown) && first[count].change <= change; count++)
			client_send(client, WIRE_EVENT_SHOWN,
				&(struct event_shown){first[count].serial, visible, time});
		buffer_consume(&client->unshown, count * sizeof(*first));
	}
}

static bool has_ended(const struct promise *promise, const struct save_report *report)
{
	return promise->change <= report->change &&
		(!promise->lasting || promise->change <= report->lasting_change);
}

static void answer_saves(struct client *client, const struct save_report *report)
{
	const struct promise *first = client->unsaved.data;
	size_t count = 0;
	for (; count < promise_count(&client->unsaved) && has_ended(&first[count], report); count++) {
		const struct promise *promise = &first[count];
		struct fault fault;
		bool saved =
			report->has_saved(report->data, client->user->account.uid, promise->lasting, &fault);
		client_send(client, WIRE_EVENT_SAVED,
			&(struct event_saved){
				promise->serial, saved ? 0 : fault.error, saved ? "" : fault.message});
		if (saved && promise->serial == client->last_commit)
			client->lasting = false;
	}
	buffer_consume(&client->unsaved, count * sizeof(*first));
}

void server_saved(struct server *server, const struct save_report *report)
{
	list_for_each (struct client, client, &server->clients, link)
		answer_saves(client, report);
}

/* A connection's commits stay lasting until one is saved, so its last promise speaks for all. */
bool server_awaits_save(
	const struct server *server, const uid_t *uid, uint64_t change, bool lasting)
{
	list_for_each (struct client, client, &server->clients, link) {
		size_t count = promise_count(&client->unsaved);
		if (!count || (uid && client->user->account.uid != *uid))
			continue;
		const struct promise *last = (const struct promise *)client->unsaved.data + count - 1;
		if (last->change > change && (last->lasting || !lasting))
			return true;
	}
	return false;
}
