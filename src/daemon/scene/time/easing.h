/* The curves by which an animation moves through its time, in 2.30 fixed point. */
#pragma once

#include "protocol/messages.h"

#define EASE_BITS 30
#define EASE_ONE (INT64_C(1) << EASE_BITS)

/*
 * `part` of `whole`, from 0 to all of it. It is rounded up, so that a third of the time is never
 * short of a third of the way, but is EASE_ONE only for the whole.
 */
int64_t ease_fraction(int64_t part, int64_t whole);

/* How far it has come at `t`: 0 at 0, EASE_ONE at EASE_ONE, and never a fifth more than that. */
int64_t ease(enum blitd_ease curve, int64_t t);
