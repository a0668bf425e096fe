/*
 * Follows what belongs in one saved state: all that is kept for long enough, and all that this
 * needs. Only what has changed is encoded again, so a save costs what its commits did.
 */
#pragma once

#include "state/encode.h"
#include "state/folder.h"

struct tracker {
	enum blitd_keep least_keep;
	void *items; /* a tsearch() tree, by subject */
	struct buffer by_id; /* struct item * */
	struct buffer spare_ids; /* uint32_t; has room for all */
	struct list dirty;
	struct buffer changes; /* struct change, not yet saved */
	struct encoder encoder;
	struct buffer links; /* of the item being encoded */
	bool forgetful; /* a change went unnoted, for lack of memory */
};

/* Something of the daemon's own. It leaves the encoder's kind alone if it has nothing to save. */
struct own_subject {
	void (*encode)(struct own_subject *subject, struct encoder *encoder);
};

void tracker_init(struct tracker *tracker, enum blitd_keep least_keep);
void tracker_finish(struct tracker *tracker);

/* Each says that something has changed, or is about to. An edit may be open. */
void tracker_note_resource(struct tracker *tracker, struct resource *resource);
void tracker_note_palette(struct tracker *tracker, struct palette *palette);
void tracker_note_own(struct tracker *tracker, struct own_subject *subject);

static inline bool tracker_has_news(const struct tracker *tracker)
{
	return !list_empty(&tracker->dirty) || tracker->changes.size || tracker->forgetful;
}

/*
 * Brings `changes` up to the scene, and reserves their ids. No edit may be open. After false, for
 * lack of memory or ids, they make no whole state until a later call succeeds.
 */
bool tracker_collect(struct tracker *tracker, struct folder *folder);

/* Empties `changes` after journal_save(). No collection may come in between. */
void tracker_end_save(struct tracker *tracker, bool saved);
