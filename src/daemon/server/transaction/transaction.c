#include <string.h>

#include "daemon/scene/kinds/text/text.h"
#include "daemon/scene/time/animation.h"
#include "daemon/server/transaction/requests.h"
#include "util/utf8.h"

static bool set_mark(struct transaction *transaction, const union request *request)
{
	transaction->mark = request->mark.mark;
	return true;
}

static bool report_removal(struct transaction *transaction, const union request *request)
{
	const struct server_context *context = transaction->context;
	if (context->watcher)
		context->watcher->names_removed(
			context->watcher_data, transaction->account->uid, request->remove_matching.pattern);
	return true;
}

static bool report_pointer(struct transaction *transaction, const union request *request)
{
	const struct server_context *context = transaction->context;
	if (context->watcher)
		context->watcher->pointer_changed(context->watcher_data);
	return true;
}

/*
 * A request is run as it arrives, or when its transaction is committed, or in part at each.
 * What cannot be undone is only checked by the commit, and done on success, when it must not fail.
 */
static const struct request_handlers {
	request_handler *on_arrival, *on_commit, *on_success;
} transaction_handlers[WIRE_REQUEST_COUNT] = {
	[WIRE_REQUEST_MARK] = {set_mark, set_mark},
	[WIRE_REQUEST_CREATE_SURFACE] = {run_create_surface, name_surface},
	[WIRE_REQUEST_CREATE_SCREEN] = {run_create_screen, name_screen},
	[WIRE_REQUEST_FIND_SURFACE] = {run_find_surface, confirm_surface},
	[WIRE_REQUEST_DRAW] = {.on_arrival = run_draw},
	[WIRE_REQUEST_SET_PALETTE] = {.on_arrival = run_set_palette},
	[WIRE_REQUEST_UNLOCK] = {.on_arrival = run_unlock},
	[WIRE_REQUEST_CREATE_OBJECT] = {.on_commit = run_create_object},
	[WIRE_REQUEST_FIND_OBJECT] = {.on_commit = run_find_object},
	[WIRE_REQUEST_REMOVE] = {.on_commit = run_remove},
	[WIRE_REQUEST_REMOVE_MATCHING] = {NULL, run_remove_matching, report_removal},
	[WIRE_REQUEST_SET] = {.on_commit = run_set},
	[WIRE_REQUEST_UNSET] = {.on_commit = run_unset},
	[WIRE_REQUEST_KEEP] = {.on_commit = run_keep},
	[WIRE_REQUEST_EXPECT] = {.on_commit = run_expect},
	[WIRE_REQUEST_SET_OUTPUT] = {.on_commit = run_set_output},
	[WIRE_REQUEST_SET_POINTER] = {NULL, run_set_pointer, report_pointer},
	[WIRE_REQUEST_ANIMATE] = {.on_commit = run_animate},
	[WIRE_REQUEST_SEQUENCE] = {.on_commit = run_sequence},
	[WIRE_REQUEST_SET_OUTPUT_PALETTE] = {NULL, check_set_output_palette, apply_set_output_palette},
};

bool check_text(const char *text, size_t limit, const char *field, struct fault *fault)
{
	if (strlen(text) > limit)
		return FAIL(fault, BLITD_ERROR_LIMIT, field, "the %s has %zu bytes; use at most %zu", field,
			strlen(text), limit);
	return utf8_valid(text) ||
		FAIL(fault, BLITD_ERROR_INVALID, field, "the %s is not valid UTF-8; convert it first",
			field);
}

void transaction_init(
	struct transaction *transaction, const struct server_context *context, struct account *account)
{
	*transaction = (struct transaction){context, context->scene, account};
	transaction->text = (struct text_hold){.scene = context->scene, .account = account};
	list_init(&transaction->owned);
	list_init(&transaction->drafts);
	list_init(&transaction->palettes);
	names_init(&transaction->new_surfaces);
}

void transaction_fail(struct transaction *transaction, const struct fault *fault)
{
	if (!transaction->fault.error)
		transaction->fault = *fault;
}

/* Whole KiB, so that most requests need no look at the limits. */
static size_t charge_for(size_t pending)
{
	return (pending + 1023) & ~(size_t)1023;
}

/* Appends to one of the transaction's records. */
static bool record(struct transaction *transaction, struct buffer *buffer, const void *data,
	size_t size, struct fault *fault)
{
	if (!transaction->replaying) {
		size_t more = charge_for(transaction->pending + size) - charge_for(transaction->pending);
		if (more && !account_take(transaction->account, GOOD_PENDING, more, fault))
			return false;
		transaction->pending += size;
	}
	void *copy = buffer_add(buffer, size);
	if (!copy)
		return FAIL_NO_MEMORY(fault);
	memcpy(copy, data, size);
	return true;
}

static void blame(struct fault *fault, enum wire_request opcode)
{
	if (!fault->request)
		fault->request = wire_requests[opcode].name;
}

/* A release counts even in a failed transaction, so that both ends agree on which ids are free. */
static void release(struct transaction *transaction, uint32_t id)
{
	struct fault fault = {.request = "release"};
	struct buffer *ids = &transaction->released_ids;
	if (record(transaction, ids, &id, sizeof(id), &fault))
		return;
	transaction_fail(transaction, &fault);
	/* Past the limit too, since the table of handles has paid for room for each id in use. */
	bool has_room = ids->size < transaction->pending + transaction->handles.size;
	uint32_t *unpaid =
		has_room && handle_peek(transaction, id) ? buffer_add(ids, sizeof(id)) : NULL;
	if (unpaid)
		*unpaid = id;
}

void transaction_add(
	struct transaction *transaction, struct wire_header *message, const union request *request)
{
	struct fault *fault = &transaction->fault;
	if (message->opcode == WIRE_REQUEST_RELEASE) {
		release(transaction, request->release.id);
		return;
	}
	if (fault->error)
		return;
	const struct request_handlers *handlers = &transaction_handlers[message->opcode];
	if ((handlers->on_arrival && !handlers->on_arrival(transaction, request)) ||
		(handlers->on_commit &&
			!record(transaction, &transaction->requests, message, message->size, fault)))
		blame(fault, message->opcode);
	transaction->awaits_success |= handlers->on_success != NULL;
}

/* Reads the recorded request at `*offset`, and moves past it. */
static enum wire_request next_request(
	const struct transaction *transaction, size_t *offset, union request *request)
{
	struct wire_header *message = (void *)((char *)transaction->requests.data + *offset);
	wire_decode(&wire_requests[message->opcode], message, request);
	*offset += message->size;
	return message->opcode;
}

static bool play_requests(struct transaction *transaction)
{
	transaction->mark = 0;
	for (size_t offset = 0; offset < transaction->requests.size;) {
		union request request;
		enum wire_request opcode = next_request(transaction, &offset, &request);
		if (!transaction_handlers[opcode].on_commit(transaction, &request)) {
			blame(&transaction->fault, opcode);
			return false;
		}
	}
	transaction->mark = 0;
	return true;
}

static void play_successes(struct transaction *transaction)
{
	for (size_t offset = 0; offset < transaction->requests.size;) {
		union request request;
		enum wire_request opcode = next_request(transaction, &offset, &request);
		if (transaction_handlers[opcode].on_success)
			transaction_handlers[opcode].on_success(transaction, &request);
	}
}

static bool prepare(struct transaction *transaction)
{
	struct fault *fault = &transaction->fault;
	if (fault->error) {
		/* A recorded request may be the earlier fault, and then it is the one to report. */
		struct fault later = *fault;
		uint32_t mark = transaction->mark;
		fault->request = NULL;
		if (play_requests(transaction)) {
			*fault = later;
			transaction->mark = mark;
		}
		return false;
	}
	if (!play_requests(transaction) || !edit_check(transaction->scene, fault) ||
		!edit_check_cost(
			transaction->scene, transaction->account, transaction->replaying ? NULL : fault))
		return false;
	/* A label that was accepted is restored, also where its size of the moment is past a limit. */
	if ((!transaction->replaying && !edit_request_text(&transaction->text, fault)) ||
		text_hold_waiting(&transaction->text))
		return false;
	list_for_each (struct draft, draft, &transaction->drafts, open_link)
		if (!draft_prepare(draft, fault))
			return false;
	return transaction->context->host->prepare_outputs(
		transaction->context->host_data, transaction->replaying, fault);
}

/* Unbinds the ids that come after the first `kept` bytes. */
static void unbind_from(struct transaction *transaction, struct buffer *ids, size_t kept)
{
	for (size_t i = kept / sizeof(uint32_t); i < ids->size / sizeof(uint32_t); i++)
		handle_unbind(transaction, ((uint32_t *)ids->data)[i]);
}

static void start_anew(struct transaction *transaction)
{
	list_for_each_safe (struct palette_draft, draft, &transaction->palettes, open_link)
		palette_draft_destroy(draft);
	unbind_from(transaction, &transaction->released_ids, 0);
	text_hold_release(&transaction->text);
	names_finish(&transaction->new_surfaces);
	names_init(&transaction->new_surfaces);
	buffer_release(&transaction->requests);
	account_give_back(transaction->account, GOOD_PENDING, charge_for(transaction->pending));
	transaction->pending = 0;
	transaction->awaits_success = false;
	buffer_release(&transaction->new_ids);
	buffer_release(&transaction->released_ids);
	transaction->mark = 0;
	transaction->fault.error = 0;
	transaction->fault.request = NULL;
}

enum commit_result transaction_commit(struct transaction *transaction)
{
	size_t bound_on_arrival = transaction->new_ids.size;
	bool accepted = prepare(transaction);
	transaction->context->host->end_outputs(transaction->context->host_data, accepted);
	if (!accepted) {
		edit_undo(transaction->scene);
		if (!transaction->fault.error) {
			unbind_from(transaction, &transaction->new_ids, bound_on_arrival);
			transaction->new_ids.size = bound_on_arrival;
			return COMMIT_WAITING;
		}
		blame(&transaction->fault, WIRE_REQUEST_COMMIT);
		return COMMIT_REFUSED;
	}
	list_for_each_safe (struct draft, draft, &transaction->drafts, open_link) {
		edit_renew_users(transaction->scene, draft->surface);
		draft_publish(draft, transaction->scene);
	}
	list_for_each (struct palette_draft, draft, &transaction->palettes, open_link)
		palette_publish(draft, transaction->scene);
	edit_apply(transaction->scene, &transaction->owned);
	if (transaction->awaits_success)
		play_successes(transaction);
	start_anew(transaction);
	return COMMIT_APPLIED;
}

void transaction_discard(struct transaction *transaction)
{
	drawing_stop(&transaction->drawing);
	list_for_each_safe (struct draft, draft, &transaction->drafts, open_link)
		draft_discard(draft);
	unbind_from(transaction, &transaction->new_ids, 0);
	start_anew(transaction);
}

bool transaction_finish(struct transaction *transaction)
{
	transaction_discard(transaction);
	bool changed = !list_empty(&transaction->owned);
	edit_remove_all(transaction->scene, &transaction->owned);
	for (uint32_t id = 0; id < transaction->handles.size / sizeof(struct handle); id++)
		handle_unbind(transaction, id);
	account_give_back(transaction->account, GOOD_BUFFERS, transaction->handles.size);

	struct buffer *buffers[] = {&transaction->handles, &transaction->requests,
		&transaction->new_ids, &transaction->released_ids, &transaction->drawing.sources,
		&transaction->drawing.slots};
	for (size_t i = 0; i < LENGTH(buffers); i++)
		buffer_finish(buffers[i]);
	return changed;
}
