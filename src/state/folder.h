/*
 * A folder with one saved state: a file of records, and pixels in chunks that are named by their
 * hash, so that only what has changed is ever written. It belongs to one thread at a time.
 */
#pragma once

#include "pixel/image.h"
#include "state/format.h"
#include "util/buffer.h"
#include "util/fault.h"
#include "util/list.h"

struct folder {
	const char *path;
	bool durable; /* it must survive a power cut */
	int lock_fd, fd; /* of `path`, and of the state within it */
	int journal_fd; /* -1 if the next save writes all records anew */
	struct state_header header; /* as it is on disk */
	struct buffer table; /* struct record *, by id, as they are on disk; NULL for none */
	size_t live_size; /* of those */
};

/* Makes and locks it. The path is borrowed. Returns false with errno set. */
bool folder_init(struct folder *folder, const char *path, bool durable);
void folder_finish(struct folder *folder);

static inline size_t folder_id_count(const struct folder *folder)
{
	return folder->table.size / sizeof(struct record *);
}

static inline struct record *folder_record(const struct folder *folder, size_t id)
{
	return id < folder_id_count(folder) ? ((struct record **)folder->table.data)[id] : NULL;
}

/* Takes over a record, or NULL, and hands back the one that had the id. Needs folder_reserve(). */
struct record *folder_swap(struct folder *folder, uint32_t id, struct record *record);
bool folder_reserve(struct folder *folder, uint32_t id);
void folder_forget_records(struct folder *folder);

/*
 * Moves the state to a new folder beside it, whose name it gives. Returns false with errno set, and
 * then every save fails rather than overwrite it.
 */
bool folder_set_aside(struct folder *folder, char name[static 32]);

/* Counts one more start with this state, and returns how many before it never ended their trial. */
size_t folder_begin_trial(const struct folder *folder);
void folder_end_trial(const struct folder *folder);

/* Whether its file system has so many bytes free. If not, errno is set. */
bool folder_has_room(const struct folder *folder, uint64_t size);

/* Makes a file whole or not at all. Returns its descriptor, or -1 with errno set. */
int folder_write(const struct folder *folder, const char *name, const void *data, size_t size);

/* Both go on until all is done. They return false with errno set, to ENODATA for an early end. */
bool write_at(int fd, const void *data, size_t size, uint64_t offset);
bool read_at(int fd, void *data, size_t size, uint64_t offset);

/* journal.c */

struct change {
	struct record *record; /* its id is reserved. NULL once the folder has taken it over */
	struct pixels *pixels; /* pinned, if the record has chunks */
	const struct image *image; /* of those */
	struct record *replaced; /* the journal's */
};

/* Changes that are saved together or not at all. No id is in two. */
struct update {
	struct list link;
	struct buffer changes; /* struct change */
	uint64_t spared; /* bytes of the file system that it must leave free */
	bool grows; /* so its records need that room too, and not only new chunks */
	int error; /* afterwards: 0, or an errno with its earlier records as they were */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
#define update_for_each(item, update) \
	for (struct change *item = (update)->changes.data; \
		(size_t)((char *)item - (char *)(update)->changes.data) < (update)->changes.size; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Saves a list of updates, or those that it can. Returns 0, or the errno of a failure for all. */
int journal_save(
	struct folder *folder, const struct list *updates, struct state_time time, uint32_t returning);

bool journal_exists(const struct folder *folder);
/* Fills in `header` and `table`, with records whose sizes have been checked. */
bool journal_load(struct folder *folder, struct fault *fault);

/* chunks.c */

/*
 * Fills in the record's hashes, and writes the chunks that are new while that leaves `spared` bytes
 * free. False with errno set.
 */
bool chunks_save(
	const struct folder *folder, struct record *record, const struct image *image, uint64_t spared);
bool chunks_load(const struct folder *folder, const struct record *record,
	const struct image *image, struct fault *fault);
/* Deletes each that no record in the table has. */
void chunks_sweep(const struct folder *folder);
