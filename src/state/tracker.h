/*
 * Follows what belongs in one saved state: all that is kept for long enough, and all that this
 * needs. Only what has changed is encoded again, so a save costs what its commits did.
 */
#pragma once

#include "state/encode.h"
#include "state/folder.h"

/* Of the part that holds what is the daemon's own. */
#define OWN_UID ((uid_t)(-1))

enum outcome {
	PART_SAVED,
	PART_OVER_LIMIT,
	PART_FAILED,
};

/* One user's share of the state, which is saved whole or not at all, whatever happens to others. */
struct part {
	struct list link; /* in tracker.parts */
	uid_t uid;
	size_t item_count;
	struct list dirty; /* changed since they were encoded */
	struct list unsaved; /* encoded since they were written */
	uint64_t size, saved_size; /* as last encoded and as last written, by the limit's measure */
	struct update update;

	/* The store's. */
	enum outcome outcome; /* of its last save */
	int error; /* why it has failed */
	bool retry; /* without this, one that has failed is not written again */
};

struct tracker {
	enum blitd_keep least_keep;
	struct list parts; /* the daemon's own first, since it alone mentions what is in others */
	void *items; /* a tsearch() tree, by subject */
	struct buffer by_id; /* struct item * */
	struct buffer spare_ids; /* uint32_t; has room for all */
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

/*
 * Comes first, or not at all. Each of an earlier daemon's records stays in the folder until its
 * user's part has been saved anew. Returns false when out of memory.
 */
bool tracker_inherit(struct tracker *tracker, const struct folder *folder);

/* Each says that something has changed, or is about to. An edit may be open. */
void tracker_note_resource(struct tracker *tracker, struct resource *resource);
void tracker_note_palette(struct tracker *tracker, struct palette *palette);
void tracker_note_own(struct tracker *tracker, struct own_subject *subject);

/* NULL if the user has none. */
struct part *tracker_find_part(const struct tracker *tracker, uid_t uid);

/*
 * Brings a part's `size` up to the scene. No edit may be open. If there is a `limit` and the
 * size is within it, also fills in its `update` and reserves the ids; the copies that it makes
 * never pass the limit. Returns false, with an empty update, for lack of memory or ids.
 */
bool tracker_collect(
	struct tracker *tracker, struct part *part, const uint64_t *limit, struct folder *folder);

/* Empties the part's update, and frees a part that has nothing left. No collection may have come in
 * between. */
void tracker_end_save(struct tracker *tracker, struct part *part, bool saved);
