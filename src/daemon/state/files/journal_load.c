/* Reads the newest whole save out of a journal's two copies, either of which may be damaged. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/state/files/journal.h"
#include "util/log.h"

/* One way to read the files: a power cut can leave them from two different writings. */
struct reading {
	const struct buffer *files;
	const struct state_header *header;
	size_t offset;
	size_t lost; /* records that are damaged in both copies */
	const struct record *end; /* of the last whole save */
	size_t lost_before_end;
};

bool journal_exists(const struct folder *folder)
{
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		if (folder_change_time(folder, journal_names[i]) >= 0)
			return true;
	return false;
}

/* Also with damage to its magic or version, which would otherwise pass for a newer blitd's. */
static const struct state_header *header_of(const struct buffer *file)
{
	if (file->size < sizeof(struct state_header))
		return NULL;
	struct state_header header = *(const struct state_header *)file->data;
	memcpy(header.magic, STATE_MAGIC, sizeof(header.magic));
	header.version = STATE_VERSION;
	return header.checksum == header_checksum(&header) ? file->data : NULL;
}

/* 0 if it is no saved state. */
static uint32_t version_of(const struct buffer *file)
{
	const struct state_header *header = file->data;
	if (header_of(file))
		return STATE_VERSION;
	bool has_magic = file->size >= offsetof(struct state_header, reserved) &&
		memcmp(header->magic, STATE_MAGIC, sizeof(header->magic)) == 0;
	return has_magic ? header->version : 0;
}

/* NULL if that copy has nothing there that looks like a record. */
static const struct record *peek(const struct reading *reading, size_t copy)
{
	const struct buffer *file = &reading->files[copy];
	if (reading->offset >= file->size)
		return NULL;
	const struct record *record = (const void *)((const char *)file->data + reading->offset);
	return record_is_well_formed(record, file->size - reading->offset) ? record : NULL;
}

/* NULL at the end. One that is damaged in both copies is passed over, if they agree on its size. */
static const struct record *next_record(struct reading *reading)
{
	for (;; reading->lost++) {
		const struct record *copies[] = {peek(reading, 0), peek(reading, 1)};
		for (size_t i = 0; i < JOURNAL_COPIES; i++) {
			const struct record *record = copies[i];
			if (record &&
				record->checksum ==
					record_checksum(record, reading->header->salt, reading->offset)) {
				reading->offset += record->size;
				return record;
			}
		}
		if (!copies[0] || !copies[1] || copies[0]->size != copies[1]->size)
			return NULL;
		reading->offset += copies[0]->size;
	}
}

static struct reading find_end(const struct buffer *files, const struct state_header *header)
{
	struct reading reading = {files, header, sizeof(*header)};
	for (const struct record *record; header && (record = next_record(&reading));) {
		if (record->kind == RECORD_END) {
			reading.end = record;
			reading.lost_before_end = reading.lost;
		}
	}
	return reading;
}

/* A save counts only once both copies have it, so the older of two is never too old. */
static bool is_better(const struct reading *a, const struct reading *b)
{
	if (!a->end || !b->end)
		return a->end;
	if (a->lost_before_end != b->lost_before_end)
		return a->lost_before_end < b->lost_before_end;
	return a->end->generation > b->end->generation;
}

static bool take_records(struct journal *journal, const struct reading *whole, struct fault *fault)
{
	struct reading reading = {whole->files, whole->header, sizeof(*whole->header)};
	for (const struct record *record; (record = next_record(&reading)) != whole->end;) {
		if (record->kind == RECORD_END)
			continue;
		struct record *copy =
			table_reserve(&journal->records, record->id) ? record_copy(record) : NULL;
		if (!copy)
			return FAIL_NO_MEMORY(fault);
		free(journal_swap(journal, record->id, copy));
	}
	journal->lineage = whole->header->lineage;
	journal->saves = whole->end->generation;
	memcpy(&journal->end, record_body(whole->end), sizeof(journal->end));
	return true;
}

static bool load_files(struct journal *journal, const struct folder *folder,
	const struct buffer *files, struct fault *fault)
{
	const struct buffer *first_of_all = &files[JOURNAL_COPIES - 1];
	uint32_t version = version_of(first_of_all);
	if (version > STATE_VERSION)
		return FAIL(fault, BLITD_ERROR_VERSION, NULL,
			"it has version %u, from a newer blitd; this one reads up to %d", version,
			STATE_VERSION);
	struct reading readings[] = {
		find_end(files, header_of(&files[0])), find_end(files, header_of(&files[1]))};
	const struct reading *best = &readings[is_better(&readings[1], &readings[0])];
	if (!best->end && version == 1)
		return version1_load(journal, first_of_all, folder->durable, fault);
	if (!best->end)
		return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it is cut short or corrupt");
	if (best->lost_before_end)
		log_error("%zu records in %s are damaged in both copies, and lost; check that medium",
			best->lost_before_end, folder->path);
	return take_records(journal, best, fault);
}

bool journal_load(struct journal *journal, const struct folder *folder, struct fault *fault)
{
	struct buffer files[JOURNAL_COPIES] = {0};
	int error = 0;
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		if (!folder_read(folder, journal_names[i], false, &files[i]) && errno != ENOENT &&
			error != ENOMEM)
			error = errno;
	bool loaded =
		error == ENOMEM ? FAIL_NO_MEMORY(fault) : load_files(journal, folder, files, fault);
	if (!loaded && error && error != ENOMEM)
		fault_set(fault, BLITD_ERROR_STATE, NULL, "it cannot be read (%s)", strerror(error));
	for (size_t i = 0; i < JOURNAL_COPIES; i++)
		buffer_finish(&files[i]);
	if (!loaded)
		journal_finish(journal);
	return loaded;
}
