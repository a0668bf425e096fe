/*
 * The layout pass. A commit, an animation, a new size of the screen and a restore all mark objects,
 * and this finds the geometry and the cost of each, and of whatever that moves. It leaves them in
 * the changes, and touches nothing that is painted.
 */
#pragma once

#include "daemon/scene/tree/changes.h"

struct layout_pass {
	struct changes *changes;
	size_t done; /* of those; it starts at 0 */
	/* As in struct preparing. */
	struct hold *hold;
	bool awaits;
	struct fault *fault;
};

/* No marked object may be more than twice too deep. */
enum work layout_run(struct layout_pass *layout, int64_t *budget);
