/*
 * A connection's ids, and all that it has sent since its last commit.
 *
 * Surfaces are made, found and drawn into as the requests arrive, since only this connection sees
 * its drafts. Requests that change what others see are recorded, and played into the scene by the
 * commit.
 */
#pragma once

#include "daemon/scene/edit/edit.h"
#include "daemon/scene/kinds/text/text_layout.h"
#include "daemon/scene/resource/draft.h"
#include "daemon/server/transaction/host.h"

/* A `draw` request that is under way. */
struct drawing {
	struct draft *draft; /* NULL when there is none */
	struct batch batch;
	struct batch_cursor cursor;
	struct image target;
	struct buffer sources, slots; /* what the batch reads, and pointers to each */
	struct pixels *spare; /* if the batch needs one */
	struct buffer masks; /* of its text */
	bool started; /* its text is ready */
};

struct handle {
	struct resource *resource; /* NULL if the id is unused */
	uint32_t below[2]; /* ids, in the tree that handle_find() searches */
};

struct transaction {
	const struct server_context *context;
	struct scene *scene; /* the context's */
	struct account *account;
	struct list owned; /* resource.owner_link: what ends with the connection */
	struct buffer handles; /* struct handle, by id */
	uint32_t top_id; /* of their tree; 0 if it is empty */

	struct buffer requests; /* as they came */
	size_t pending; /* bytes of those and of released ids, as the user is charged */
	bool awaits_success; /* one of them has more to do once the commit has succeeded */
	struct buffer new_ids, released_ids; /* uint32_t */
	struct names new_surfaces; /* which no other connection can find yet */
	struct list drafts; /* draft.open_link */
	struct list palettes; /* palette_draft.open_link */
	struct drawing drawing;
	struct text_hold text; /* for the request under way; nothing is done while it waits */
	bool replaying; /* a saved state: of any size, and with animations that began long ago */
	uint32_t mark;
	struct fault fault; /* the first; once set, edits are skipped and `mark` stands still */
};

void transaction_init(
	struct transaction *transaction, const struct server_context *context, struct account *account);
/* Discards it, and removes what the connection owns. Returns whether that changed the scene. */
bool transaction_finish(struct transaction *transaction);

/* Takes a request that is part of a transaction. A failure waits in `fault` for the commit. */
void transaction_add(
	struct transaction *transaction, struct wire_header *message, const union request *request);

/* Keeps this failure for the commit, unless there is one already. */
void transaction_fail(struct transaction *transaction, const struct fault *fault);

/*
 * Carries on with a `draw`, whose message must stay where it is. Until this returns true, the
 * transaction takes no other request.
 */
bool transaction_draw(struct transaction *transaction, int64_t *budget);

/* As draft_lock(). Returns NULL with a fault, and leaves the transaction as it was. */
const struct draft *transaction_lock(
	struct transaction *transaction, uint32_t id, int *fd, struct fault *fault);

enum commit_result {
	COMMIT_APPLIED,
	COMMIT_REFUSED, /* `fault` and `mark` are left for the caller to send, and then discard */
	COMMIT_WAITING, /* nothing has changed; commit again when `text` no longer waits */
};

enum commit_result transaction_commit(struct transaction *transaction);
void transaction_discard(struct transaction *transaction);
