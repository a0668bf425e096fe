/*
 * Labels that have a `clock`. The commit that changes one writes its `text`, and so waits for the
 * glyphs. From then on an alarm does, which like an animation is no change to what is saved.
 */
#pragma once

#include "daemon/scene/time/timeline.h"

typedef bool property_writer(struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault);

/* These are part of the open edit. */

/* Gets ready for a property that has been set. */
bool wall_clock_prepare(struct object *object, enum blitd_property id, struct fault *fault);
/* Checks the clocks that it has changed or is about to show, and gives them their text. */
enum work wall_clocks_write(
	struct timeline *timeline, property_writer *write, int64_t *budget, struct fault *fault);

/* For one that may have been hidden or shown. */
void wall_clock_review(struct wall_clock *clock);
/* Has those that are hidden, or `all`, read the date in the user's next edit. */
void wall_clocks_wake(struct timeline *timeline, bool all);

/* Tolerates NULL. */
void wall_clock_destroy(struct wall_clock *clock);
