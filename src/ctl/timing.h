#pragma once

/* The keys that say how an animation or a sequence runs. */

#include <blitd.h>

#include "args.h"

/* The duration if no `time` is given. */
#define TIMING_NO_TIME (-1)

/* Claims and reads `time`, `delay`, `repeat`, `ping-pong` and, if it `eases`, `ease`. */
bool timing_read(struct blitd_animation *timing, struct args *args, bool eases, GError **error);
