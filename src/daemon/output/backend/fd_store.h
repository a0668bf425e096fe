/*
 * Holds descriptors of cards beyond the daemon's death. The kernel shows a buffer for as long as
 * the descriptor that made it is open, so the picture stays until the next blitd replaces it.
 */
#pragma once

#include <stdbool.h>

enum fd_store_event {
	FD_STORE_SHOWING, /* buffers of this descriptor are about to be shown */
	FD_STORE_SHOWN, /* no display of its card shows those of another any more */
	FD_STORE_CROWDED, /* those of another are in the way, and must go although they are shown */
	FD_STORE_CLOSING, /* nothing on its card is worth keeping */
};

struct fd_store {
	/* The descriptor stays the caller's. An event may be repeated. */
	void (*notify)(struct fd_store *fd_store, int fd, enum fd_store_event event);
	/* Whether it holds a descriptor of the same card from an earlier blitd. */
	bool (*has_inherited)(const struct fd_store *fd_store, int fd);
};

/* Both accept NULL, for when nobody can keep a descriptor. */
static inline void fd_store_notify(struct fd_store *fd_store, int fd, enum fd_store_event event)
{
	if (fd_store && fd >= 0)
		fd_store->notify(fd_store, fd, event);
}

static inline bool fd_store_has_inherited(const struct fd_store *fd_store, int fd)
{
	return fd_store && fd_store->has_inherited(fd_store, fd);
}
