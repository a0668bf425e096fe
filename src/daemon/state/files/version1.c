/*
 * Version 1 of the format is one file, `scene`. Its header counts the bytes of the records, and has
 * one checksum for them all. A record is as today's from its `size` on.
 */
#include <stdlib.h>
#include <string.h>

#include "daemon/server/requests/returners.h"
#include "daemon/state/files/instant.h"
#include "daemon/state/files/journal.h"

#define MISSING_BYTES offsetof(struct record, size)
#define MOST_RETURNERS 4096

struct header {
	char magic[8];
	uint32_t version;
	uint32_t returning; /* connections for which the picture is held */
	int64_t scene, boot, real; /* the instant of the save */
	uint64_t length;
	uint64_t checksum; /* of each record in turn, seeded by that of the one before */
	uint64_t own_checksum; /* of all before it */
};

_Static_assert(sizeof(struct header) == 64, "saved states of version 1 exist");

static bool corrupt(struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it is cut short or corrupt");
}

/* Takes over a record, or fails for NULL. */
static bool take(struct journal *journal, struct record *record, struct fault *fault)
{
	if (!record || !table_reserve(&journal->records, record->id)) {
		free(record);
		return FAIL_NO_MEMORY(fault);
	}
	record->generation = 1;
	free(journal_swap(journal, record->id, record));
	if (record->kind == RECORD_DELETED)
		free(journal_swap(journal, record->id, NULL));
	return true;
}

static bool take_records(struct journal *journal, const struct header *header, struct fault *fault)
{
	const char *bytes = (const char *)(header + 1);
	uint64_t checksum = 0;
	for (size_t at = 0, size; at < header->length; at += size) {
		struct record head = {0};
		size_t room = header->length - at;
		memcpy((char *)&head + MISSING_BYTES, bytes + at, MIN(room, sizeof(head) - MISSING_BYTES));
		size = head.size;
		head.size += MISSING_BYTES;
		if (!record_is_well_formed(&head, room + MISSING_BYTES) ||
			(head.kind > RECORD_POINTER && head.kind < RECORD_FIRST_OPTIONAL))
			return corrupt(fault);
		struct record *record = malloc(head.size);
		if (record) {
			memcpy((char *)record + MISSING_BYTES, bytes + at, size);
			*record = head;
		}
		if (!take(journal, record, fault))
			return false;
		checksum = XXH3_64bits_withSeed(bytes + at, size, checksum);
	}
	return checksum == header->checksum || corrupt(fault);
}

/* It only counted the connections that return, so any that does will stand for one. */
static bool take_returners(struct journal *journal, size_t count, struct fault *fault)
{
	uint32_t id = MAX(table_id_count(&journal->records), 1);
	if (!count || id > BLITD_MAX_ID)
		return true;
	struct returner *returners = calloc(count, sizeof(*returners));
	if (!returners)
		return FAIL_NO_MEMORY(fault);
	for (size_t i = 0; i < count; i++)
		returners[i].flags = RETURNER_AWAITED;
	struct record *record = record_create(0, returners, count * sizeof(*returners));
	free(returners);
	if (record) {
		record->id = id;
		record->kind = RECORD_USER;
		record->uid = OWN_UID;
	}
	return take(journal, record, fault);
}

bool version1_load(
	struct journal *journal, const struct buffer *file, bool durable, struct fault *fault)
{
	const struct header *header = file->data;
	if (file->size < sizeof(*header) || header->length > file->size - sizeof(*header) ||
		header->own_checksum != XXH3_64bits(header, offsetof(struct header, own_checksum)))
		return corrupt(fault);
	/* It did not say which boot it was from, but a folder in memory cannot be from another. */
	journal->end.instant = durable ? (struct instant){0} : instant_now(0);
	journal->end.instant.scene = header->scene;
	journal->end.instant.boot = header->boot;
	journal->end.instant.real = header->real;
	return take_records(journal, header, fault) &&
		take_returners(journal, MIN(header->returning, MOST_RETURNERS), fault);
}
