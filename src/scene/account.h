/* What one user holds, and the limits on it. */
#pragma once

#include <sys/types.h>

#include "scene/limits.h"
#include "scene/names.h"
#include "text/worker.h"
#include "util/fault.h"
#include "util/list.h"

enum good {
	GOOD_MEMORY, /* bytes of the scene */
	GOOD_RESOURCES,
	GOOD_PENDING, /* bytes of requests that wait for their commit */
	GOOD_COUNT,
};

/* What one connection has taken, less what it has given back. */
struct share {
	uint64_t used[GOOD_COUNT];
};

struct account {
	uid_t uid;
	const struct limits *limits;
	uint64_t used[GOOD_COUNT];
	struct share *share; /* of the connection that is being served, or NULL */
	int64_t paint_cost;
	uint32_t planes; /* of mode 7, which share what it leaves of its paint limit */
	uint32_t damages; /* counts the changes to what its objects show */
	struct names objects, surfaces;
	struct list kept; /* resource.owner_link: what outlives its connection */
	void *layouts; /* a tsearch() tree of struct text_layout */
	struct text_queue text_queue;
};

/* The limits must outlive it. */
void account_init(struct account *account, uid_t uid, const struct limits *limits);
void account_finish(struct account *account);

bool account_take(struct account *account, enum good good, uint64_t amount, struct fault *fault);
void account_give_back(struct account *account, enum good good, uint64_t amount);

static inline bool account_charge(struct account *account, size_t size, struct fault *fault)
{
	return account_take(account, GOOD_MEMORY, size, fault);
}

static inline void account_refund(struct account *account, size_t size)
{
	account_give_back(account, GOOD_MEMORY, size);
}

/* Zeroed memory, charged to the account. Returns NULL with a fault. */
void *account_alloc(struct account *account, size_t size, struct fault *fault);
/* Tolerates NULL. */
void account_free(struct account *account, void *memory, size_t size);
