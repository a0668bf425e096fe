/* An fd store that systemd provides. */
#pragma once

#include <sys/types.h>

#include "daemon/output/backend/fd_store.h"
#include "util/loop.h"

/* As FileDescriptorStoreMax= in the unit. */
#define SYSTEMD_STORE_MAX 64

struct stored_card {
	dev_t device;
	unsigned serial; /* names it in the store */
	bool inherited;
};

struct systemd_store {
	struct fd_store fd_store;
	struct stored_card cards[SYSTEMD_STORE_MAX];
	size_t count;
	unsigned next_serial;
	struct loop_timer expiry; /* of the inherited ones */
};

void systemd_store_init(struct systemd_store *store);
void systemd_store_finish(struct systemd_store *store);

/* Notes and closes a descriptor that an earlier blitd stored. Returns false for any other. */
bool systemd_store_inherit(
	struct systemd_store *store, struct loop *loop, int fd, const char *name);
