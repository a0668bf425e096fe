/* A memory file has no name, so inotify reports it as deleted when its last user lets go. */
#include "daemon/server/connection/handouts.h"

#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

struct handout {
	int watch;
	struct account *account;
	size_t charge;
};

static size_t count_of(const struct handouts *handouts)
{
	return handouts->all.size / sizeof(struct handout);
}

static void end(struct handouts *handouts, size_t index)
{
	struct handout *all = handouts->all.data;
	account_refund(all[index].account, all[index].charge);
	all[index] = all[count_of(handouts) - 1];
	handouts->all.size -= sizeof(*all);
}

static void end_all(struct handouts *handouts)
{
	while (count_of(handouts))
		end(handouts, 0);
}

void handouts_init(struct handouts *handouts)
{
	*handouts = (struct handouts){inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
}

void handouts_finish(struct handouts *handouts)
{
	end_all(handouts);
	buffer_finish(&handouts->all);
	if (handouts->fd >= 0)
		close(handouts->fd);
}

/* One that cannot be watched is better given uncounted than refused. */
void handouts_add(struct handouts *handouts, struct pixels *pixels, int fd)
{
	pixels->given_away = true;
	if (!buffer_reserve(&handouts->all, sizeof(struct handout)))
		return;
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	int watch = inotify_add_watch(handouts->fd, path, IN_DELETE_SELF);
	if (watch < 0)
		return;
	*(struct handout *)buffer_add(&handouts->all, sizeof(struct handout)) =
		(struct handout){watch, pixels->account, pixels->charge};
	pixels->charge = 0;
}

void handouts_collect(struct handouts *handouts)
{
	/* Events of a file have no name, so all are of this size. */
	struct inotify_event event;
	while (count_of(handouts) && read(handouts->fd, &event, sizeof(event)) == sizeof(event)) {
		/* Which have ended is lost, and a charge that stayed for ever would be the worse fault. */
		if (event.mask & IN_Q_OVERFLOW)
			end_all(handouts);
		for (size_t i = count_of(handouts); i-- > 0;)
			if (((struct handout *)handouts->all.data)[i].watch == event.wd)
				end(handouts, i);
	}
}
