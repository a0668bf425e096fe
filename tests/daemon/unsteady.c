/*
 * Linked into a copy of blitd, so that a test can be its machine. UNSTEADY names a folder with:
 *
 * controls         the struct below, which the test changes as it goes
 * run, lib         the folders of the saved state
 * platter/INODE    what a file of lib held when it was last synced
 * platter/listing  the names and inodes in lib/current when that was
 * boot_id, rtc     read in place of the kernel's; without the second there is no hardware clock
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each count goes down at every step that changes a file, unless it is 0. */
static struct controls {
	atomic_int steps_to_death;
	struct {
		atomic_int error, steps_to_error;
	} folders[2]; /* run and lib */
	atomic_int disk_is_stuck; /* each sync waits for this to be 0 */
	atomic_llong disk_bytes; /* written so far, in whole blocks */
} *controls;

static const char *root;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-*): the linker chooses the names */
#define WRAPPED(type, name, ...) \
	type __real_##name(__VA_ARGS__); \
	type __wrap_##name(__VA_ARGS__)

WRAPPED(int, open64, const char *path, int flags, mode_t mode);
WRAPPED(int, openat64, int folder, const char *path, int flags, mode_t mode);
WRAPPED(ssize_t, pwrite64, int fd, const void *data, size_t size, off_t offset);
WRAPPED(int, renameat, int from_folder, const char *from, int to_folder, const char *to);
WRAPPED(int, unlinkat, int folder, const char *path, int flags);
WRAPPED(int, fsync, int fd);

static int open_own(const char *name, int flags)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/%s", root, name);
	return __real_open64(path, flags | O_CLOEXEC, 0600);
}

__attribute__((constructor)) static void map_controls(void)
{
	root = getenv("UNSTEADY");
	int fd = root ? open_own("controls", O_RDWR) : -1;
	controls = mmap(NULL, sizeof(*controls), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (controls == MAP_FAILED)
		abort();
	close(fd);
}

/* 0 for run, 1 for lib, and -1 for any other file. */
static int folder_of(int fd)
{
	char link[32], path[PATH_MAX] = "";
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	size_t length = strlen(root);
	if (readlink(link, path, sizeof(path) - 1) < 0 || strncmp(path, root, length) != 0)
		return -1;
	if (strncmp(path + length, "/run", 4) == 0)
		return 0;
	return strncmp(path + length, "/lib", 4) == 0 ? 1 : -1;
}

static bool is_last_step(int fd)
{
	return folder_of(fd) >= 0 && controls->steps_to_death > 0 &&
		atomic_fetch_sub(&controls->steps_to_death, 1) == 1;
}

/* A full folder can still be renamed in and deleted from. */
static bool fails(int fd, bool takes_room)
{
	int folder = folder_of(fd);
	if (folder < 0 || !controls->folders[folder].error)
		return false;
	if (controls->folders[folder].steps_to_error > 0) {
		controls->folders[folder].steps_to_error--;
		return false;
	}
	errno = controls->folders[folder].error;
	return takes_room || errno != ENOSPC;
}

static bool step_fails(int fd, bool takes_room)
{
	if (is_last_step(fd))
		raise(SIGKILL);
	return fails(fd, takes_room);
}

/* A second link keeps the inode, and so its number, from going to another file. */
static void pin(int folder, const char *name, ino_t inode)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/platter/%lu.pin", root, (unsigned long)inode);
	(void)!linkat(folder, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

/* The daemon may be killed at any moment, so the platter's files are replaced whole. */
static void put_on_platter(int out, const char *name)
{
	int platter = open_own("platter", O_RDONLY);
	if (close(out) < 0 || __real_renameat(platter, "next", platter, name) < 0)
		abort();
	close(platter);
}

static void sync_file(int fd, const struct stat *file)
{
	char link[32], name[32];
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	snprintf(name, sizeof(name), "%lu", (unsigned long)file->st_ino);
	pin(AT_FDCWD, link, file->st_ino);
	int in = __real_open64(link, O_RDONLY | O_CLOEXEC, 0);
	int out = open_own("platter/next", O_WRONLY | O_CREAT | O_TRUNC);
	if (sendfile(out, in, NULL, (size_t)file->st_size) != file->st_size)
		abort();
	close(in);
	put_on_platter(out, name);
}

static void sync_listing(int fd)
{
	if (faccessat(fd, "current", F_OK, 0) == 0)
		return;
	int out = open_own("platter/next", O_WRONLY | O_CREAT | O_TRUNC);
	DIR *folder = fdopendir(__real_openat64(fd, ".", O_RDONLY | O_CLOEXEC, 0));
	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		struct stat file;
		if (fstatat(fd, entry->d_name, &file, 0) < 0 || !S_ISREG(file.st_mode))
			continue;
		pin(fd, entry->d_name, file.st_ino);
		dprintf(out, "%s %lu\n", entry->d_name, (unsigned long)file.st_ino);
	}
	if (folder)
		closedir(folder);
	put_on_platter(out, "listing");
}

int __wrap_open64(const char *path, int flags, mode_t mode)
{
	if (strcmp(path, "/proc/sys/kernel/random/boot_id") == 0)
		return open_own("boot_id", flags);
	if (strcmp(path, "/sys/class/rtc/rtc0/since_epoch") == 0)
		return open_own("rtc", flags);
	return __real_open64(path, flags, mode);
}

int __wrap_openat64(int folder, const char *path, int flags, mode_t mode)
{
	if (flags & O_WRONLY && step_fails(folder, false))
		return -1;
	return __real_openat64(folder, path, flags, mode);
}

/* A write that is cut off, or that fills the folder, gets half done. */
ssize_t __wrap_pwrite64(int fd, const void *data, size_t size, off_t offset)
{
	bool dies = is_last_step(fd), failing = fails(fd, true);
	int error = errno;
	ssize_t done = __real_pwrite64(fd, data, dies || failing ? size / 2 : size, offset);
	if (dies)
		raise(SIGKILL);
	if (folder_of(fd) == 1)
		controls->disk_bytes += ((offset + done + 4095) / 4096 - offset / 4096) * 4096;
	errno = failing ? error : errno;
	return failing ? -1 : done;
}

int __wrap_renameat(int from_folder, const char *from, int to_folder, const char *to)
{
	return step_fails(to_folder, false) ? -1 : __real_renameat(from_folder, from, to_folder, to);
}

int __wrap_unlinkat(int folder, const char *path, int flags)
{
	return step_fails(folder, false) ? -1 : __real_unlinkat(folder, path, flags);
}

int __wrap_fsync(int fd)
{
	struct stat file;
	if (step_fails(fd, false) || fstat(fd, &file) < 0)
		return -1;
	if (folder_of(fd) != 1)
		return 0;
	while (controls->disk_is_stuck)
		usleep(1000);
	if (S_ISDIR(file.st_mode))
		sync_listing(fd);
	else
		sync_file(fd, &file);
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-*) */
