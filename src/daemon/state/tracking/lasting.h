/*
 * Which items last through a reboot. The roots do, which have keep=reboot or are the daemon's own
 * settings, and so does all that a lasting record mentions. Of a root and of a fallback, the kept
 * descendants last too. Fallbacks can form cycles, so this is found by a walk, and not by counting.
 */
#pragma once

#include "daemon/state/tracking/tracker.h"

/* Whether it is kept, and it or an ancestor has keep=reboot. */
bool lasting_is_asked(const struct resource *resource);

/* Whether a change to a resource concerns the disk, as far as that is known before a review. */
bool lasting_concerns(
	const struct tracker *tracker, const struct resource *resource, const struct item *item);

/* Whether it is a root by what its subject says. */
bool lasting_is_root(const struct tracker *tracker, const struct item *item);
void lasting_set_root(struct tracker *tracker, struct item *item, bool is_root);

/* Its record has come or gone, or mentions other items than it did. */
void lasting_note_shape(struct tracker *tracker, const struct item *item);

/* Follows the refresh of the parts, and marks what must be written to the disk or deleted there. */
void lasting_review(struct tracker *tracker);
