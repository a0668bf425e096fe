/*
 * Linked into a copy of blitd, to find its longest iteration. The file that TIMED_FILE names holds
 * the most nanoseconds of processor time that the loop has taken between two waits.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/loop.h"

static int64_t *longest;

__attribute__((constructor)) static void map_longest(void)
{
	const char *path = getenv("TIMED_FILE");
	int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	longest = mmap(NULL, sizeof(*longest), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (longest == MAP_FAILED)
		abort();
	close(fd);
}

/* NOLINTBEGIN: the linker chooses the names */
__typeof__(epoll_wait) __real_epoll_wait, __wrap_epoll_wait;

int __wrap_epoll_wait(int fd, struct epoll_event *events, int room, int timeout)
{
	static int64_t start;
	int64_t spent = loop_read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
	*longest = MAX(*longest, spent);
	int count = __real_epoll_wait(fd, events, room, timeout);
	start = loop_read_clock(CLOCK_THREAD_CPUTIME_ID);
	return count;
}
/* NOLINTEND */
