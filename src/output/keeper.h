/*
 * Holds descriptors of cards beyond the daemon's death. The kernel shows a buffer for as long as
 * the descriptor that made it is open, so the picture stays until the next blitd replaces it.
 */
#pragma once

enum keeper_news {
	KEEPER_SHOWING, /* buffers of this descriptor are about to be shown */
	KEEPER_SHOWN, /* no display of its card shows those of another any more */
	KEEPER_CLOSING, /* nothing on its card is worth keeping */
};

struct keeper {
	/* The descriptor stays the caller's. News may be repeated. */
	void (*tell)(struct keeper *keeper, int fd, enum keeper_news news);
};

/* Accepts NULL, for when nobody can keep a descriptor. */
static inline void keeper_tell(struct keeper *keeper, int fd, enum keeper_news news)
{
	if (keeper && fd >= 0)
		keeper->tell(keeper, fd, news);
}
