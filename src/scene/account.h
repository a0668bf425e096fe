/* What one user holds, and the limits on it. */
#pragma once

#include <sys/types.h>

#include "scene/names.h"
#include "util/fault.h"
#include "util/list.h"

#define ACCOUNT_MAX_MEMORY ((size_t)1 << 30)
#define ACCOUNT_MAX_RESOURCES 262144

struct account {
	uid_t uid;
	size_t memory, resources;
	struct names objects, surfaces;
	struct list kept; /* resource.owner_link: what outlives its connection */
	void *layouts; /* a tsearch() tree of struct text_layout */
};

void account_init(struct account *account, uid_t uid);
void account_finish(struct account *account);

bool account_charge(struct account *account, size_t size, struct fault *fault);
void account_refund(struct account *account, size_t size);

/* Zeroed memory, charged to the account. Returns NULL with a fault. */
void *account_alloc(struct account *account, size_t size, struct fault *fault);
/* Tolerates NULL. */
void account_free(struct account *account, void *memory, size_t size);
