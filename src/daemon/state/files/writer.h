/* Brings one folder up to date. All of this may block, and so runs on a thread. */
#pragma once

#include "daemon/scene/resource/pixels.h"
#include "daemon/state/files/journal.h"
#include "util/list.h"

struct record_change {
	uint32_t id;
	const struct record
		*lent; /* the tracker's, which stays until the save ends; NULL to delete it */
	uint64_t generation; /* of a deletion */
	struct record *record; /* the writer's copy, and after a save the one that it replaced */
	struct pixels *pixels; /* pinned, if the record is to have their hashes */
	bool mends; /* what the folder has of those pixels may be damaged */
	uint64_t written; /* afterwards: what they took, as folder.written counts it */
};

/* One user's changes, which are saved together or not at all. No id is in two. */
struct update {
	struct list link;
	uid_t uid;
	struct buffer changes; /* struct record_change */
	uint64_t spared; /* bytes of the file system that it must leave free */
	bool grows; /* so its records need that room too, and not only new chunks */
	int error; /* afterwards: 0, or an errno with its earlier records as they were */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
#define update_for_each(item, update) \
	for (struct record_change *item = (update)->changes.data; \
		(size_t)((char *)item - (char *)(update)->changes.data) < (update)->changes.size; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The error of a save into a folder that holds a state which this daemon has not read. */
#define UNREAD_STATE EEXIST

struct writer {
	struct folder folder;
	struct journal journal;
	bool barred; /* its state could not be read, and so must not be overwritten */
	bool reopened; /* and what is there has yet to be judged */
	int64_t checked; /* chunks that last changed before this date were found whole */

	/* What the next run is to do. */
	struct list updates;
	struct save_end end;
	bool keeps_deletions;
	/* Unless it is 0, a run with no updates reads back one picture from this id on, and moves it.
	 */
	uint32_t scrub_id;

	struct buffer damaged; /* uint32_t: the ids whose pixels it has found damaged */
};

void writer_run(struct writer *writer);
