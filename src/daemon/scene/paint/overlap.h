/* Which objects show in the same place. Being covered by others does not count against it. */
#pragma once

#include "daemon/scene/tree/tree.h"

struct overlap_search;

/*
 * Starts a search for the objects of the same user that overlap `object` or its descendants. Those,
 * its ancestors and all that are hidden are left out. The user's objects may not change until it
 * is destroyed. Returns NULL when out of memory.
 */
struct overlap_search *overlap_search_create(const struct object *object, bool by_pixel);
/* Tolerates NULL. */
void overlap_search_destroy(struct overlap_search *search);

/* Gives the next one from the bottom up, or NULL after the last. Too long a search is refused. */
enum work overlap_search_next(struct overlap_search *search, const struct object **found,
	int64_t *budget, struct fault *fault);
