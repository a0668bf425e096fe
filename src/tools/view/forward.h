/* Hands the window's mouse and keys to the daemon. */
#pragma once

#include <linux/input-event-codes.h>

#include "window.h"

struct forwarder {
	struct blitd *blitd;
	const struct window *window;
	const char *output; /* NULL for the first */
	bool touch; /* the left button is a finger, and there is no pointer */
	SDL_Point mouse; /* in the window */
	bool held[KEY_CNT]; /* keys and buttons */
};

/* Ignores what is not input. A lost connection is left for blitd_next_event() to report. */
void forward(struct forwarder *forwarder, const SDL_Event *event);

/* Lets go of all that is held, which the daemon would otherwise repeat for ever. */
void forward_release(struct forwarder *forwarder);
