/*
 * How a draft's edits become a surface's pixels, in an instant.
 *
 * Small edits are copied into place by the commit. For large ones, and for pixels that something
 * has pinned, new pixels are first *staged* in slices, and so are new reductions. The commit then
 * only swaps them in.
 */
#pragma once

#include "daemon/scene/resource/draft.h"

/* What all the drafts of a commit may take of a budget in place: about one picture of 4K. */
#define PUBLISH_IN_PLACE (INT64_C(9) << 20)

/*
 * Takes what it will do in place off `*allowance`, and stages the rest. If nothing but its owner
 * can reach the surface, it is `unseen`, and its own pixels are the stage. Others may publish
 * between calls, but not between the last and draft_publish().
 */
enum work draft_prepare(
	struct draft *draft, bool unseen, int64_t *allowance, int64_t *budget, struct fault *fault);

/* Cannot fail. Returns what has changed, which is valid until the draft is closed. */
struct region draft_publish(struct draft *draft);

/* Drops what is staged. */
void draft_unstage(struct draft *draft);
