/* The keeper of cards, on systemd's descriptor store. */
#pragma once

#include <sys/types.h>

#include "daemon/output/backend/keeper.h"
#include "util/loop.h"

/* As FileDescriptorStoreMax= in the unit. */
#define FD_STORE_MAX 64

struct stored_card {
	dev_t device;
	unsigned serial; /* names it in the store */
	bool inherited;
};

struct fd_store {
	struct keeper keeper;
	struct stored_card cards[FD_STORE_MAX];
	size_t count;
	unsigned next_serial;
	struct loop_timer expiry; /* of the inherited ones */
};

void fd_store_init(struct fd_store *store);
void fd_store_finish(struct fd_store *store);

/* Notes and closes a descriptor that an earlier blitd stored. Returns false for any other. */
bool fd_store_inherit(struct fd_store *store, struct loop *loop, int fd, const char *name);
