/*
 * Linked into a copy of blitd, so that a test can fail any one of its allocations. The file that
 * STARVE_FILE names holds a count: the allocation that brings it to 0 fails.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static atomic_int *countdown;

__attribute__((constructor)) static void map_countdown(void)
{
	const char *path = getenv("STARVE_FILE");
	int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	countdown = mmap(NULL, sizeof(*countdown), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (countdown == MAP_FAILED)
		abort();
	close(fd);
}

static bool starved(void)
{
	if (*countdown <= 0 || atomic_fetch_sub(countdown, 1) != 1)
		return false;
	errno = ENOMEM;
	return true;
}

/* NOLINTBEGIN: the linker chooses the names */
#define WRAP(type, name, failure, parameters, arguments) \
	type __real_##name parameters; \
	type __wrap_##name parameters; \
	type __wrap_##name parameters \
	{ \
		return starved() ? (failure) : __real_##name arguments; \
	}

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t size), (text, size))
WRAP(void *, tsearch, NULL, (const void *key, void **root, void *compare), (key, root, compare))
WRAP(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
WRAP(int, pthread_create, EAGAIN, (void *thread, const void *how, void *run, void *data),
	(thread, how, run, data))
/* NOLINTEND */
