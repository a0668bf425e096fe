/* The ids of one connection. An id of a surface also holds the connection's draft of it. */
#include <string.h>

#include "server/requests.h"

struct resource *handle_peek(const struct transaction *transaction, uint32_t id)
{
	struct resource **handles = transaction->handles.data;
	return id < transaction->handles.size / sizeof(struct resource *) ? handles[id] : NULL;
}

struct resource *handle_get(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault)
{
	struct resource *resource = handle_peek(transaction, id);
	if (!resource)
		fault_set(fault, BLITD_ERROR_NOT_FOUND, field,
			"id %u is not in use; create or find it first, and again after a refused commit", id);
	return resource;
}

struct draft *handle_draft(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault)
{
	struct resource *resource = handle_peek(transaction, id);
	if (resource && resource_is_surface(resource))
		return draft_find(surface_from(resource), transaction);
	fault_set(fault, resource ? BLITD_ERROR_INVALID : BLITD_ERROR_NOT_FOUND, field,
		"id %u is not a surface; create or find one first, and again after a refused commit", id);
	return NULL;
}

static bool make_room(struct transaction *transaction, uint32_t id)
{
	size_t size = (id + 1) * sizeof(struct resource *);
	if (size <= transaction->handles.size)
		return true;
	size_t extra = size - transaction->handles.size;
	if (!account_charge(transaction->account, extra, &transaction->fault))
		return false;
	void *added = buffer_add(&transaction->handles, extra);
	if (!added) {
		account_refund(transaction->account, extra);
		return FAIL_NO_MEMORY(&transaction->fault);
	}
	memset(added, 0, extra);
	return true;
}

bool handle_bind(struct transaction *transaction, uint32_t id, struct resource *resource)
{
	struct fault *fault = &transaction->fault;
	if (id == 0 || id > BLITD_MAX_ID)
		return FAIL(fault, id ? BLITD_ERROR_LIMIT : BLITD_ERROR_INVALID, "id",
			"id %u is out of range; use 1 to %d", id, BLITD_MAX_ID);
	if (handle_peek(transaction, id))
		return FAIL(fault, BLITD_ERROR_INVALID, "id",
			"id %u is in use; choose another, or release it and commit first", id);
	if (!make_room(transaction, id))
		return false;
	if (!buffer_reserve(&transaction->new_ids, sizeof(id)))
		return FAIL_NO_MEMORY(fault);
	if (resource_is_surface(resource) && !draft_ref(surface_from(resource), transaction, fault))
		return false;
	*(uint32_t *)buffer_add(&transaction->new_ids, sizeof(id)) = id;
	((struct resource **)transaction->handles.data)[id] = resource_ref(resource);
	return true;
}

void handle_unbind(struct transaction *transaction, uint32_t id)
{
	struct resource *resource = handle_peek(transaction, id);
	if (!resource)
		return;
	((struct resource **)transaction->handles.data)[id] = NULL;
	if (resource_is_surface(resource)) {
		struct draft *draft = draft_find(surface_from(resource), transaction);
		if (draft->holder == id)
			draft->holder = 0;
		draft_unref(draft);
	}
	resource_unref(resource);
}
