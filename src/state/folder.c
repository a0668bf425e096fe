#include "state/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define CURRENT "current"
#define TRIALS "trials"

static int open_folder(int parent, const char *path)
{
	if (mkdirat(parent, path, 0700) < 0 && errno != EEXIST)
		return -1;
	return openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool folder_init(struct folder *folder, const char *path, bool durable)
{
	*folder = (struct folder){path, durable, open_folder(AT_FDCWD, path), -1, -1};
	if (folder->lock_fd >= 0 && flock(folder->lock_fd, LOCK_EX | LOCK_NB) == 0)
		folder->fd = open_folder(folder->lock_fd, CURRENT);
	return folder->fd >= 0;
}

void folder_finish(struct folder *folder)
{
	folder_forget_records(folder);
	const int fds[] = {folder->journal_fd, folder->fd, folder->lock_fd};
	for (size_t i = 0; i < LENGTH(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
}

bool folder_reserve(struct folder *folder, uint32_t id)
{
	if (id < folder_id_count(folder))
		return true;
	size_t extra = (id + 1 - folder_id_count(folder)) * sizeof(struct record *);
	void *added = buffer_add(&folder->table, extra);
	return added && memset(added, 0, extra);
}

struct record *folder_swap(struct folder *folder, uint32_t id, struct record *record)
{
	struct record **slot = (struct record **)folder->table.data + id, *old = *slot;
	folder->live_size -= old ? old->size : 0;
	folder->live_size += record ? record->size : 0;
	*slot = record;
	return old;
}

void folder_forget_records(struct folder *folder)
{
	for (size_t id = 0; id < folder_id_count(folder); id++)
		free(folder_record(folder, id));
	buffer_finish(&folder->table);
	folder->live_size = 0;
}

bool folder_set_aside(struct folder *folder, char name[static 32])
{
	unsigned number = 0;
	do {
		snprintf(name, 32, "set-aside-%u", ++number);
	} while (faccessat(folder->lock_fd, name, F_OK, 0) == 0);
	folder_forget_records(folder);
	folder_end_trial(folder);
	close(folder->fd);
	bool moved = renameat(folder->lock_fd, CURRENT, folder->lock_fd, name) == 0;
	folder->fd = moved ? open_folder(folder->lock_fd, CURRENT) : -1;
	return folder->fd >= 0;
}

/* The count is the file's size, which needs no room on a full disk. */
size_t folder_begin_trial(const struct folder *folder)
{
	int fd = openat(folder->fd, TRIALS, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return 0;
	struct stat file;
	bool counted = fstat(fd, &file) == 0 && ftruncate(fd, file.st_size + 1) == 0;
	close(fd);
	return counted ? (size_t)file.st_size : 0;
}

void folder_end_trial(const struct folder *folder)
{
	unlinkat(folder->fd, TRIALS, 0);
}

bool write_at(int fd, const void *data, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t more = pwrite(fd, (const char *)data + done, size - done, (off_t)(offset + done));
		if (more < 0)
			return false;
		done += (size_t)more;
	}
	return true;
}

bool read_at(int fd, void *data, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t more = pread(fd, (char *)data + done, size - done, (off_t)(offset + done));
		if (more == 0)
			errno = ENODATA;
		if (more <= 0)
			return false;
		done += (size_t)more;
	}
	return true;
}

/* One without a size, such as ramfs, has no blocks. */
bool folder_has_room(const struct folder *folder, uint64_t size)
{
	struct statvfs system;
	if (fstatvfs(folder->fd, &system) < 0 || !system.f_blocks ||
		(uint64_t)system.f_bavail * system.f_frsize >= size)
		return true;
	errno = ENOSPC;
	return false;
}

int folder_write(const struct folder *folder, const char *name, const void *data, size_t size)
{
	int fd = openat(folder->fd, "unfinished", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0)
		return -1;
	if (write_at(fd, data, size, 0) && (!folder->durable || fsync(fd) == 0) &&
		renameat(folder->fd, "unfinished", folder->fd, name) == 0)
		return fd;
	int error = errno;
	close(fd);
	unlinkat(folder->fd, "unfinished", 0);
	errno = error;
	return -1;
}
