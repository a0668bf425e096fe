/*
 * The layout pass. A commit, an animation, a new size of the screen and a restore all mark objects,
 * and this finds the geometry and the cost of each, and of whatever that moves. It leaves them in
 * the changes, and touches nothing that is painted.
 */
#pragma once

#include "daemon/scene/tree/changes.h"

struct layout_pass {
	struct changes *changes;
	/* How far it has come through those. All start at 0. */
	size_t noted, done, taken_back;
	bool placing;
	/* As in struct preparing. */
	struct hold *hold;
	bool awaits;
	struct fault *fault;
};

/* No marked object may be more than twice too deep. */
enum work layout_run(struct layout_pass *layout, int64_t *budget);
/* For a discarded edit, before its properties are restored. The pass may be all zeros. */
bool layout_take_back(struct layout_pass *layout, int64_t *budget);
