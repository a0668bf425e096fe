/*
 * Pixels are saved in chunks that are named by their hash, so only what has changed is ever
 * written. The name has the user too, so that no user can replace another's.
 */
#pragma once

#include "daemon/state/files/folder.h"
#include "daemon/state/files/record.h"
#include "render/pixel/image.h"

/* Fills in the hashes of a record with room for those of this image. */
void chunks_hash(struct record *record, const struct image *image);

/* The bytes of those that the folder lacks. */
uint64_t chunks_missing(
	const struct folder *folder, const struct record *record, const struct image *image);

/*
 * Writes the chunks that the folder lacks or has damaged. It trusts those that are where they were
 * in `earlier`, unless that is NULL. False with errno set.
 */
bool chunks_save(struct folder *folder, const struct record *record, const struct record *earlier,
	const struct image *image);

/* Reads each chunk from the first of the folders that has it whole. Fails if none has. */
bool chunks_load(const struct folder *const *folders, size_t folder_count,
	const struct record *record, const struct image *image);

/* Whether all are there, and those are whole that have changed at or after `since`. */
bool chunks_check(
	const struct folder *folder, const struct record *record, int64_t since, bool uncached);

/* Deletes each that no record in the table has. */
void chunks_sweep(const struct folder *folder, const struct record_table *records);
