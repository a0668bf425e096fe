#include "daemon/state/files/writer.h"

#include <errno.h>
#include <stdlib.h>

#include "daemon/state/files/chunks.h"
#include "daemon/state/files/instant.h"
#include "util/loop.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
#define for_each_good_change(item, writer) \
	list_for_each (struct update, update, &(writer)->updates, link) \
		if (!update->error) \
			update_for_each (item, update)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool holds_unread_state(const struct writer *writer)
{
	struct journal found = {0};
	struct fault fault;
	bool is_ours = writer->journal.saves && journal_load(&found, &writer->folder, &fault) &&
		found.lineage == writer->journal.lineage;
	journal_finish(&found);
	return !is_ours && journal_exists(&writer->folder);
}

/* It may have been missing at the start, or deleted or mounted over since. Returns an errno. */
static int open_folder(struct writer *writer)
{
	if (!writer->barred && !folder_is_open(&writer->folder)) {
		writer->reopened = true;
		if (!folder_open(&writer->folder))
			return errno;
	}
	return writer->barred || (writer->reopened && holds_unread_state(writer)) ? UNREAD_STATE : 0;
}

static struct record *make_record(const struct update *update, const struct record_change *change)
{
	struct record *record = change->lent ? record_copy(change->lent) : record_create(0, NULL, 0);
	if (record && !change->lent) {
		record->generation = change->generation;
		record->id = change->id;
		record->uid = update->uid;
	}
	return record;
}

/* Room for all of it is judged first, since what is written in vain would wear the medium too. */
static bool reserve(struct writer *writer, const struct update *update)
{
	uint64_t records = 0, pixels = 0;
	update_for_each (change, update) {
		change->record = make_record(update, change);
		if (!change->record || !table_reserve(&writer->journal.records, change->id)) {
			errno = ENOMEM;
			return false;
		}
		records += (uint64_t)change->record->size * JOURNAL_COPIES;
		if (!change->pixels)
			continue;
		chunks_hash(change->record, &change->pixels->image);
		pixels += chunks_missing(&writer->folder, change->record, &change->pixels->image);
	}
	return (!update->grows && !pixels) ||
		folder_has_room(&writer->folder, records + pixels + update->spared);
}

static bool save_pixels(struct writer *writer, const struct update *update)
{
	update_for_each (change, update) {
		uint64_t written = writer->folder.written;
		if (change->pixels &&
			!chunks_save(&writer->folder, change->record,
				change->mends ? NULL : journal_get(&writer->journal, change->id),
				&change->pixels->image))
			return false;
		change->written = writer->folder.written - written;
	}
	return true;
}

/* Doing it again takes it back. */
static void swap_records(struct writer *writer)
{
	for_each_good_change (change, writer)
		change->record = journal_swap(&writer->journal, change->id, change->record);
}

/* Returns an errno, with the journal's records as they were. */
static int save_records(struct writer *writer)
{
	struct buffer ids = {0};
	bool has_pixels = false;
	int error = 0;
	for_each_good_change (change, writer) {
		uint32_t *id = buffer_add(&ids, sizeof(*id));
		if (id)
			*id = change->id;
		else
			error = ENOMEM;
		has_pixels |= change->pixels != NULL;
	}
	/* The names of new chunks reach the disk before the records that need them. */
	if (!error && has_pixels && !folder_sync(&writer->folder))
		error = errno;
	if (!error) {
		swap_records(writer);
		if (!journal_save(
				&writer->journal, &writer->folder, &ids, &writer->end, writer->keeps_deletions)) {
			error = errno;
			swap_records(writer);
		}
	}
	buffer_finish(&ids);
	return error;
}

/* Only while no save but the one that `records` has could be found after a power cut. */
static void sweep(struct writer *writer)
{
	const struct journal *journal = &writer->journal;
	if (!journal->uncertain && (journal->length || journal_sync(&writer->folder)))
		chunks_sweep(&writer->folder, &journal->records);
}

static void save(struct writer *writer)
{
	bool any = false, frees_chunks = !writer->journal.length;
	/* What a save that was cut off has left may be all that fills the folder. */
	if (frees_chunks)
		sweep(writer);
	list_for_each (struct update, update, &writer->updates, link) {
		update->error = reserve(writer, update) && save_pixels(writer, update) ? 0 : errno;
		any |= !update->error;
	}
	if (writer->folder.durable)
		instant_check_date(&writer->end.instant);
	bool mends = !writer->journal.length && list_empty(&writer->updates);
	int error = any || mends ? save_records(writer) : 0;
	list_for_each (struct update, update, &writer->updates, link) {
		update->error = update->error ? update->error : error;
		frees_chunks |= update->error != 0;
	}
	for_each_good_change (change, writer)
		frees_chunks |= change->record && change->record->chunk_count;
	list_for_each (struct update, update, &writer->updates, link)
		update_for_each (change, update)
			free(change->record);
	if (frees_chunks)
		sweep(writer);
}

static void check_record(
	struct writer *writer, const struct record *record, int64_t since, bool deep)
{
	uint32_t *id = chunks_check(&writer->folder, record, since, deep)
		? NULL
		: buffer_add(&writer->damaged, sizeof(*id));
	if (id)
		*id = record->id;
}

/* Finds what another program has done to the pixels. That costs little, unlike reading them all. */
static void check_changed(struct writer *writer)
{
	int64_t since = writer->checked;
	writer->checked = loop_read_clock(CLOCK_REALTIME_COARSE);
	table_for_each (record, &writer->journal.records)
		check_record(writer, record, since, false);
}

/* Finds what the medium has done to them. One picture at a time, so that no save waits long. */
static void scrub(struct writer *writer)
{
	const struct record_table *records = &writer->journal.records;
	while (writer->scrub_id < table_id_count(records)) {
		const struct record *record = table_get(records, writer->scrub_id++);
		if (record && record->chunk_count) {
			check_record(writer, record, 0, true);
			return;
		}
	}
	writer->scrub_id = 0;
}

void writer_run(struct writer *writer)
{
	int error = open_folder(writer);
	if (error) {
		list_for_each (struct update, update, &writer->updates, link)
			update->error = error;
		writer->scrub_id = 0;
		return;
	}
	bool scrubs = writer->scrub_id && list_empty(&writer->updates);
	journal_check(&writer->journal, &writer->folder, scrubs && writer->scrub_id == 1);
	/* Whatever has meddled with the journal may have done so with the pixels too. */
	bool suspect = !writer->journal.length;
	writer->reopened = false;
	save(writer);
	if (suspect || writer->folder.durable)
		check_changed(writer);
	if (scrubs)
		scrub(writer);
}
