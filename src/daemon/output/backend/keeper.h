/*
 * Holds descriptors of cards beyond the daemon's death. The kernel shows a buffer for as long as
 * the descriptor that made it is open, so the picture stays until the next blitd replaces it.
 */
#pragma once

#include <stdbool.h>

enum keeper_news {
	KEEPER_SHOWING, /* buffers of this descriptor are about to be shown */
	KEEPER_SHOWN, /* no display of its card shows those of another any more */
	KEEPER_CROWDED, /* those of another are in the way, and must go although they are shown */
	KEEPER_CLOSING, /* nothing on its card is worth keeping */
};

struct keeper {
	/* The descriptor stays the caller's. News may be repeated. */
	void (*tell)(struct keeper *keeper, int fd, enum keeper_news news);
	/* Whether it holds a descriptor of the same card from an earlier blitd. */
	bool (*has_inherited)(const struct keeper *keeper, int fd);
};

/* Both accept NULL, for when nobody can keep a descriptor. */
static inline void keeper_tell(struct keeper *keeper, int fd, enum keeper_news news)
{
	if (keeper && fd >= 0)
		keeper->tell(keeper, fd, news);
}

static inline bool keeper_has_inherited(const struct keeper *keeper, int fd)
{
	return keeper && keeper->has_inherited(keeper, fd);
}
