/*
 * What an object may cost to paint in one frame, in pixels blended once: its kind's figure for the
 * geometry that layout finds. That is judged at the extremes of every animation, and as if all of
 * it were on screen with nothing in front. So neither time nor a move changes it.
 */
#pragma once

#include "daemon/scene/tree/tree.h"

/* An object keeps its cost in these, to fit a word. */
#define COST_UNIT 64

/*
 * In those units, for one that layout has `found` to lie so in `outer`. It also gives a container
 * its pending basis.
 */
uint32_t cost_estimate(struct object *object, const struct parent_box *outer,
	const struct geometry *found, int64_t *budget);

bool cost_basis_equal(const struct cost_basis *a, const struct cost_basis *b);

/* What it and its descendants cost as they lie now, beyond what they are charged. */
int64_t cost_excess(const struct object *object);

/* One screen, as --limit-paint counts them. */
int64_t cost_of_screen(const struct scene *scene);
/* What the user has left under that limit. Negative once an output has grown too much for it. */
int64_t cost_to_spare(const struct account *account);
