/*
 * Pictures that clients have been given to keep. The kernel charges their pages to the daemon until
 * the last descriptor and mapping have gone, so they count for their user until then.
 */
#pragma once

#include "daemon/scene/resource/pixels.h"
#include "util/buffer.h"

struct handouts {
	int fd; /* inotify's, or -1 */
	struct buffer all;
};

void handouts_init(struct handouts *handouts);
/* Refunds all that are left. */
void handouts_finish(struct handouts *handouts);

/* Takes over the charge for shared pixels, whose descriptor this is. */
void handouts_add(struct handouts *handouts, struct pixels *pixels, int fd);
/* Refunds those that have ended. It takes no system call while there are none. */
void handouts_collect(struct handouts *handouts);
