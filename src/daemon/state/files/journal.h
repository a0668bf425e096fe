/*
 * The records of one saved state. Each save is added to the end of a file, which is written anew
 * once much of it is out of date. There are two copies of that file, and each record has a checksum
 * of its own, so what is damaged in one copy is read from the other.
 */
#pragma once

#include <xxhash.h>

#include "daemon/state/files/folder.h"
#include "daemon/state/files/record.h"
#include "util/fault.h"

#define JOURNAL_COPIES 2
extern const char *const journal_names[JOURNAL_COPIES];

/* All zeros is an empty one. */
struct journal {
	/* As they are in the folder. A deletion stays as a record until the files are written anew. */
	struct record_table records;
	uint64_t live_size; /* of those */
	uint64_t lineage; /* 0 in version 1 */
	uint64_t saves; /* so far */
	struct save_end end; /* of the last that was loaded */

	uint64_t salt, length; /* of the files; a length of 0 has them written anew */
	int64_t change_times[JOURNAL_COPIES]; /* as the last save left them */
	bool uncertain; /* a file may hold a save that failed, and that `records` lacks */
};

void journal_finish(struct journal *journal);

/* NULL for none, and for a deletion. */
static inline struct record *journal_get(const struct journal *journal, uint32_t id)
{
	struct record *record = table_get(&journal->records, id);
	return record && record->kind != RECORD_DELETED ? record : NULL;
}

/* Takes over a record, or NULL, whose place is reserved, and hands back the one that was there. */
struct record *journal_swap(struct journal *journal, uint32_t id, struct record *record);

/* Has the next save write both files anew if anything else has changed them; with `deep`, if their
 * bytes on the medium differ. */
void journal_check(struct journal *journal, const struct folder *folder, bool deep);

/* Whether the files are now safe from a power cut. A crash may have left a save in the cache. */
bool journal_sync(struct folder *folder);

/*
 * Saves the records with these ids, which have been swapped in. Unless it `keeps_deletions`, it may
 * forget all deletions. Returns false with errno set.
 */
bool journal_save(struct journal *journal, struct folder *folder, const struct buffer *ids,
	const struct save_end *end, bool keeps_deletions);

static inline uint64_t header_checksum(const struct state_header *header)
{
	return XXH3_64bits(header, offsetof(struct state_header, checksum));
}

/* It holds only at this place, in a file with this salt. */
static inline uint64_t record_checksum(const struct record *record, uint64_t salt, uint64_t offset)
{
	return XXH3_64bits_withSeed(
		&record->generation, record->size - sizeof(record->checksum), salt + offset);
}

/* journal_load.c */

bool journal_exists(const struct folder *folder);

/* Fills in an empty journal, from any version of the format. After a failure it is empty again. */
bool journal_load(struct journal *journal, const struct folder *folder, struct fault *fault);

/* version1.c */

/* As journal_load(), from the bytes of a file that has that version. */
bool version1_load(
	struct journal *journal, const struct buffer *file, bool durable, struct fault *fault);
