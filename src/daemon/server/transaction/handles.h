/* The ids of one connection. An id of a surface also holds the connection's draft of it. */
#pragma once

#include "daemon/server/transaction/transaction.h"

/* Gives an unused id a reference to the resource. A fault goes to the transaction. */
bool handle_bind(struct transaction *transaction, uint32_t id, struct resource *resource);
void handle_unbind(struct transaction *transaction, uint32_t id);
/* NULL if the id is unused. */
struct resource *handle_peek(const struct transaction *transaction, uint32_t id);
/* The lowest id that stands for the resource, or 0. */
uint32_t handle_find(const struct transaction *transaction, const struct resource *resource);
/* These return NULL with a fault that blames `field`. */
struct resource *handle_get(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);
struct draft *handle_draft(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);
