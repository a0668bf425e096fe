/* What the files that handle a transaction's requests share. Faults go to `transaction->fault`. */
#pragma once

#include "server/transaction.h"

typedef bool request_handler(struct transaction *transaction, const union request *request);

/* surfaces.c */
request_handler run_create_surface, run_create_screen, run_find_surface, run_draw, run_unlock;
request_handler name_surface, name_screen, confirm_surface;
void drawing_stop(struct drawing *drawing);

/* objects.c */
request_handler run_create_object, run_find_object, run_remove, run_remove_matching, run_set,
	run_unset;

/* handles.c */

/* Gives an unused id a reference to the resource. */
bool handle_bind(struct transaction *transaction, uint32_t id, struct resource *resource);
void handle_unbind(struct transaction *transaction, uint32_t id);
/* NULL if the id is unused. */
struct resource *handle_peek(const struct transaction *transaction, uint32_t id);
/* These return NULL with a fault that blames `field`. */
struct resource *handle_get(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);
struct draft *handle_draft(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);

/* Whether text is UTF-8 of at most `limit` bytes. */
bool check_text(const char *text, size_t limit, const char *field, struct fault *fault);
