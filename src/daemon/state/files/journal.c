#include "daemon/state/files/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/random.h"

/* So that a small file is not written anew every few saves. */
#define SLACK ((uint64_t)64 << 10)

/* In the order of writing. An earlier blitd knows only the last, and must find it newer. */
const char *const journal_names[JOURNAL_COPIES] = {"scene-copy", "scene"};

void journal_finish(struct journal *journal)
{
	table_finish(&journal->records);
	*journal = (struct journal){0};
}

struct record *journal_swap(struct journal *journal, uint32_t id, struct record *record)
{
	struct record *old = table_swap(&journal->records, id, record);
	journal->live_size -= old ? old->size : 0;
	journal->live_size += record ? record->size : 0;
	return old;
}

static bool copies_agree(const struct journal *journal, const struct folder *folder)
{
	struct buffer bytes = {0};
	uint64_t hashes[JOURNAL_COPIES];
	bool whole = true;
	for (size_t i = 0; whole && i < JOURNAL_COPIES; i++) {
		whole =
			folder_read(folder, journal_names[i], true, &bytes) && bytes.size == journal->length;
		hashes[i] = XXH3_64bits(bytes.data, bytes.size);
	}
	buffer_finish(&bytes);
	return whole && hashes[0] == hashes[1];
}

void journal_check(struct journal *journal, const struct folder *folder, bool deep)
{
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		if (folder_change_time(folder, journal_names[i]) != journal->change_times[i])
			journal->length = 0;
	if (deep && journal->length && !copies_agree(journal, folder))
		journal->length = 0;
}

bool journal_sync(struct folder *folder)
{
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		if (!folder_sync_file(folder, journal_names[i]))
			return false;
	return folder_sync(folder);
}

/* Adds to bytes that will follow the journal's `length`. */
static bool add_record(
	const struct journal *journal, struct buffer *out, const struct record *record)
{
	uint64_t offset = journal->length + out->size;
	struct record *copy = buffer_add(out, record->size);
	if (!copy) {
		errno = ENOMEM;
		return false;
	}
	memcpy(copy, record, record->size);
	copy->checksum = record_checksum(copy, journal->salt, offset);
	return true;
}

static bool add_end(struct journal *journal, struct buffer *out, const struct save_end *end)
{
	_Alignas(struct record) char bytes[sizeof(struct record) + sizeof(*end)];
	struct record *record = (struct record *)bytes;
	*record = (struct record){.generation = ++journal->saves,
		.size = sizeof(bytes),
		.kind = RECORD_END,
		.body_size = sizeof(*end)};
	memcpy(record_body(record), end, sizeof(*end));
	return add_record(journal, out, record);
}

static bool append(struct journal *journal, struct folder *folder, const struct buffer *ids,
	const struct save_end *end, struct buffer *out)
{
	for (size_t i = 0; i < ids->size / sizeof(uint32_t); i++)
		if (!add_record(journal, out, table_get(&journal->records, ((uint32_t *)ids->data)[i])))
			return false;
	if (!add_end(journal, out, end))
		return false;
	journal->uncertain = true;
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		if (!folder_append(folder, journal_names[i], journal->length, out->data, out->size))
			return false;
	return true;
}

static bool rewrite(struct journal *journal, struct folder *folder, const struct save_end *end,
	bool keeps_deletions, struct buffer *out)
{
	struct state_header *header = buffer_add(out, sizeof(*header));
	if (!header) {
		errno = ENOMEM;
		return false;
	}
	journal->length = 0;
	journal->salt = random_number();
	*header = (struct state_header){STATE_MAGIC, STATE_VERSION, 0, journal->lineage, journal->salt};
	header->checksum = header_checksum(header);
	table_for_each (record, &journal->records)
		if ((keeps_deletions || record->kind != RECORD_DELETED) &&
			!add_record(journal, out, record))
			return false;
	if (!add_end(journal, out, end))
		return false;
	for (size_t i = 0; i < JOURNAL_COPIES; i++) {
		if (!folder_write(folder, journal_names[i], out->data, out->size))
			return false;
		journal->uncertain = true;
		if (!folder_sync(folder))
			return false;
	}
	table_for_each (record, &journal->records)
		if (!keeps_deletions && record->kind == RECORD_DELETED)
			free(journal_swap(journal, record_id, NULL));
	return true;
}

bool journal_save(struct journal *journal, struct folder *folder, const struct buffer *ids,
	const struct save_end *end, bool keeps_deletions)
{
	struct buffer out = {0};
	bool appends = journal->length && journal->length <= journal->live_size * 3 / 2 + SLACK;
	bool saved = appends ? append(journal, folder, ids, end, &out)
						 : rewrite(journal, folder, end, keeps_deletions, &out);
	int error = errno;
	journal->length = saved ? journal->length + out.size : 0;
	journal->uncertain &= !saved;
	buffer_finish(&out);
	for (size_t i = 0; saved && i < JOURNAL_COPIES; i++)
		journal->change_times[i] = folder_change_time(folder, journal_names[i]);
	errno = error;
	return saved;
}
