/*
 * The file of records. A save appends those that changed and then writes the header, which alone
 * says how far the file counts: a kill in between leaves the state before. Once most of the file is
 * outdated, and on a disk always, a new file takes its place.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "state/folder.h"

#define JOURNAL "scene"
#define SLACK ((size_t)64 << 10)

static uint64_t chain(uint64_t checksum, const struct record *record)
{
	return XXH3_64bits_withSeed(record, record->size, checksum);
}

static uint64_t own_checksum(const struct state_header *header)
{
	return XXH3_64bits(header, offsetof(struct state_header, own_checksum));
}

static bool add_record(struct buffer *out, struct state_header *header, const struct record *record)
{
	void *copy = buffer_add(out, record->size);
	header->length += record->size;
	header->checksum = chain(header->checksum, record);
	header->own_checksum = own_checksum(header);
	return copy && memcpy(copy, record, record->size);
}

static void close_journal(struct folder *folder)
{
	if (folder->journal_fd >= 0)
		close(folder->journal_fd);
	folder->journal_fd = -1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
#define for_each_good_change(item, updates) \
	list_for_each (struct update, update, updates, link) \
		if (!update->error) \
			update_for_each (item, update)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool append(const struct folder *folder, struct state_header *header,
	const struct list *updates, struct buffer *out)
{
	header->own_checksum = own_checksum(header);
	for_each_good_change (change, updates)
		if (!add_record(out, header, change->record))
			return false;
	return write_at(
			   folder->journal_fd, out->data, out->size, sizeof(*header) + folder->header.length) &&
		write_at(folder->journal_fd, header, sizeof(*header), 0);
}

static bool rewrite(struct folder *folder, struct state_header *header, struct buffer *out)
{
	header->length = header->checksum = 0;
	header->own_checksum = own_checksum(header);
	if (!buffer_add(out, sizeof(*header)))
		return false;
	for (size_t id = 0; id < folder_id_count(folder); id++)
		if (folder_record(folder, id) && !add_record(out, header, folder_record(folder, id)))
			return false;
	memcpy(out->data, header, sizeof(*header));
	close_journal(folder);
	/* The names of new chunks reach the disk before the file that needs them. */
	if (folder->durable && fsync(folder->fd) < 0)
		return false;
	folder->journal_fd = folder_write(folder, JOURNAL, out->data, out->size);
	return folder->journal_fd >= 0;
}

static bool prepare(const struct folder *folder, const struct update *update)
{
	uint64_t size = 0;
	update_for_each (change, update) {
		size += change->record->size;
		if (change->image && !chunks_save(folder, change->record, change->image, update->spared))
			return false;
	}
	return !update->grows || folder_has_room(folder, size + update->spared);
}

static struct record *unless_deleted(struct record *record)
{
	return record->kind == RECORD_DELETED ? NULL : record;
}

/* Returns an errno, with the table and the file as they were. */
static int write_records(
	struct folder *folder, const struct list *updates, struct state_header header, bool appends)
{
	for_each_good_change (change, updates)
		change->replaced = folder_swap(folder, change->record->id, unless_deleted(change->record));
	struct buffer out = {0};
	bool good = appends ? append(folder, &header, updates, &out) : rewrite(folder, &header, &out);
	int error = good ? 0 : errno;
	buffer_finish(&out);
	if (good) {
		folder->header = header;
		return 0;
	}
	for_each_good_change (change, updates)
		folder_swap(folder, change->record->id, change->replaced);
	close_journal(folder);
	return error;
}

int journal_save(
	struct folder *folder, const struct list *updates, struct state_time time, uint32_t returning)
{
	struct state_header header = {STATE_MAGIC, STATE_VERSION, returning, time,
		folder->header.length, folder->header.checksum};
	bool appends = folder->journal_fd >= 0 && !folder->durable &&
		header.length <= 2 * folder->live_size + SLACK;
	list_for_each (struct update, update, updates, link)
		update->error = prepare(folder, update) ? 0 : errno;
	int error = write_records(folder, updates, header, appends);

	/* Also those of an update that has failed, or a full folder would stay full. */
	bool frees_chunks = !appends;
	list_for_each (struct update, update, updates, link) {
		update->error = update->error ? update->error : error;
		frees_chunks |= update->error != 0;
	}
	for_each_good_change (change, updates) {
		frees_chunks |= change->replaced && change->replaced->chunk_count;
		free(change->replaced);
		if (unless_deleted(change->record))
			change->record = NULL;
	}
	/* The new file reaches the disk before the old one's chunks are deleted. */
	if (folder->durable && fsync(folder->fd) < 0)
		return errno;
	if (frees_chunks)
		chunks_sweep(folder);
	return error;
}

bool journal_exists(const struct folder *folder)
{
	return faccessat(folder->fd, JOURNAL, F_OK, 0) == 0;
}

static bool corrupt(struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it is corrupt");
}

static bool unreadable(struct fault *fault)
{
	if (errno == ENODATA)
		return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it is cut short");
	return FAIL(fault, BLITD_ERROR_STATE, NULL, "it cannot be read (%s)", strerror(errno));
}

static bool read_header(int fd, struct state_header *header, struct fault *fault)
{
	if (!read_at(fd, header, offsetof(struct state_header, returning), 0))
		return unreadable(fault);
	if (memcmp(header->magic, STATE_MAGIC, sizeof(header->magic)) != 0)
		return corrupt(fault);
	if (header->version > STATE_VERSION)
		return FAIL(fault, BLITD_ERROR_VERSION, NULL,
			"it has version %u, from a newer blitd; this one reads up to %d", header->version,
			STATE_VERSION);
	struct stat file;
	if (!read_at(fd, header, sizeof(*header), 0) || fstat(fd, &file) < 0)
		return unreadable(fault);
	if (!header->version || header->own_checksum != own_checksum(header))
		return corrupt(fault);
	errno = ENODATA;
	return header->length <= (uint64_t)file.st_size - sizeof(*header) || unreadable(fault);
}

static bool is_well_formed(const struct record *record, size_t room)
{
	return room >= sizeof(*record) && record->size <= room && record->size % 8 == 0 &&
		sizeof(*record) + (uint64_t)record->chunk_count * sizeof(struct chunk_hash) +
			record->request_size <=
		record->size &&
		record->id && record->id <= BLITD_MAX_ID &&
		(record->kind < RECORD_KIND_COUNT || record->kind >= RECORD_FIRST_OPTIONAL);
}

static bool take_records(struct folder *folder, const char *bytes, struct fault *fault)
{
	uint64_t checksum = 0;
	for (size_t at = 0; at < folder->header.length;) {
		const struct record *record = (const void *)(bytes + at);
		if (!is_well_formed(record, folder->header.length - at))
			return corrupt(fault);
		bool deletes = record->kind == RECORD_DELETED;
		struct record *copy = NULL;
		if (!folder_reserve(folder, record->id) || (!deletes && !(copy = malloc(record->size))))
			return FAIL_NO_MEMORY(fault);
		free(folder_swap(folder, record->id, deletes ? NULL : memcpy(copy, record, record->size)));
		checksum = chain(checksum, record);
		at += record->size;
	}
	return checksum == folder->header.checksum || corrupt(fault);
}

static bool read_records(struct folder *folder, int fd, struct fault *fault)
{
	struct buffer bytes = {0};
	bool good = buffer_reserve(&bytes, folder->header.length) || FAIL_NO_MEMORY(fault);
	if (good && !read_at(fd, bytes.data, folder->header.length, sizeof(folder->header)))
		good = unreadable(fault);
	good = good && take_records(folder, bytes.data, fault);
	buffer_finish(&bytes);
	return good;
}

bool journal_load(struct folder *folder, struct fault *fault)
{
	int fd = openat(folder->fd, JOURNAL, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return unreadable(fault);
	bool good = read_header(fd, &folder->header, fault) && read_records(folder, fd, fault);
	close(fd);
	return good;
}
