/* What one user holds, what all hold together, and the limits on both. */
#pragma once

#include <sys/types.h>

#include "daemon/scene/account/limits.h"
#include "daemon/scene/account/names.h"
#include "render/text/worker.h"
#include "util/fault.h"
#include "util/list.h"

/*
 * Each of these takes memory, and so counts towards the user's limit on that and towards the total.
 * The last two are working memory. That may go a little further than the scene, so that whoever
 * is at a limit can still connect and remove something.
 */
enum good {
	GOOD_MEMORY, /* bytes of the scene */
	GOOD_RESOURCES,
	GOOD_PENDING, /* bytes of requests that wait for their commit */
	GOOD_BUFFERS, /* bytes of connections, their queues and their ids */
	GOOD_COUNT,
};

/* What one connection has taken, less what it has given back. */
struct share {
	uint64_t used[GOOD_COUNT];
	bool admin;
};

/* The memory of all users, in bytes. All zeros is an empty one. */
struct total {
	uint64_t used, working; /* the second is part of the first */
	uint64_t resident; /* the process's, as last measured */
	uint64_t taken; /* since then */
};

struct account {
	uid_t uid;
	const struct limits *limits;
	struct total *total; /* or NULL */
	bool admin; /* it may use the part of the total that is set aside */
	bool restoring; /* of memory and resources, only the total limits it */
	uint64_t used[GOOD_COUNT];
	/* While it is past a limit that was lowered: the least that it has held since. Otherwise 0. */
	uint64_t kept_memory, kept_resources;
	uint64_t held_when_full; /* its scene's memory when it first found the total used up, or 0 */
	struct share *share; /* of the connection that is being served, or NULL */
	int64_t paint_cost;
	int64_t offscreen_cost; /* of its buffers that are in view */
	uint32_t planes; /* of mode 7, which share what it leaves of its paint limit */
	uint32_t damages; /* counts the changes to what its objects show */
	struct names objects, surfaces;
	struct list kept; /* resource.owner_link: what outlives its connection */
	struct list transients; /* surface.review_link: those that may have lost their last user */
	struct list palettes; /* palette.review_link: those whose rotations may have changed */
	struct list trash; /* pixels.link: large ones, which are given back to the kernel in slices */
	void *layouts; /* a tsearch() tree of struct text_layout */
	struct text_queue text_queue;
	size_t text_room; /* charged for setting its large texts, which happens one at a time */
	uint32_t large_texts;

	/* Where its objects are, what is pending for them, and what moves them. See edit_init(). */
	struct scene *scene;
	struct changes *changes;
	struct timeline *timeline;
	struct object *focus; /* one that asks for keys, or NULL */
	bool touches_focus; /* it has named a focus, and so its touches move that */
};

/* The limits must outlive it. */
void account_init(struct account *account, uid_t uid, const struct limits *limits);
void account_finish(struct account *account);

/*
 * A user that a reload or a restore has left past a limit still has room to replace what it holds.
 * This refuses it a new object.
 */
bool account_may_grow(struct account *account, struct fault *fault);

/* Whether account_take() would succeed. */
bool account_has_room(
	struct account *account, enum good good, uint64_t amount, struct fault *fault);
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

/* What malloc() takes from the heap for this size, at most. */
static inline size_t account_block_size(size_t size)
{
	return (MAX(size, 24) + 8 + 15) & ~(size_t)15;
}

/* Zeroed memory, charged to the account. Returns NULL with a fault. */
void *account_alloc(struct account *account, size_t size, struct fault *fault);
/* Tolerates NULL. */
void account_free(struct account *account, void *memory, size_t size);
