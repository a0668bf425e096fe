/* What objects are made from and takes time to make: laid-out text, kept batches and reductions. */
#pragma once

#include "daemon/scene/account/account.h"
#include "util/budget.h"
#include "util/buffer.h"

enum asset_state {
	ASSET_PENDING,
	ASSET_READY,
	ASSET_REFUSED,
};

struct asset {
	const struct asset_impl *impl;
	uint32_t references;
	enum asset_state state;
};

struct asset_impl {
	void (*destroy)(struct asset *asset);
	/* Makes a pending one, and returns whether it is done. NULL if another thread does that. */
	bool (*work)(struct asset *asset, int64_t *budget);
	/* For one that can be the value of a property. */
	bool (*equal)(const struct asset *a, const struct asset *b);
};

static inline struct asset *asset_ref(struct asset *asset)
{
	asset->references++;
	return asset;
}

/* Tolerates NULL. */
void asset_unref(struct asset *asset);

/* Returns whether there is nothing more for the loop to do for it. */
bool asset_work(struct asset *asset, int64_t *budget);

/* The assets that one request needs, kept while it waits for them and is tried again. */
struct hold {
	struct account *account;
	struct buffer assets;
	size_t passed, worked; /* so many need no waiting for, and no work */
	uint32_t tries;
	bool lacked; /* this try has added one that another thread had not finished */
};

static inline size_t hold_count(const struct hold *hold)
{
	return hold->assets.size / sizeof(struct asset *);
}

/* Takes a reference. */
bool hold_add(struct hold *hold, struct asset *asset, struct fault *fault);
/* Adds all that another holds, as far as there is memory. */
void hold_add_all(struct hold *hold, const struct hold *other);
/* The asset that another thread has yet to finish, or NULL. */
struct asset *hold_awaited(struct hold *hold);
/* Makes those that are the loop's to make. */
bool hold_work(struct hold *hold, int64_t *budget);
/* Comes before each try, which waits only for what it adds. */
void hold_begin_try(struct hold *hold);
/* Lets go of all, and is then ready for another request. */
bool hold_release(struct hold *hold, int64_t *budget);
