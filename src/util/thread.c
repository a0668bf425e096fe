#include "util/thread.h"

#include <errno.h>
#include <signal.h>

bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data)
{
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	errno = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return errno == 0;
}

struct trial {
	int count, error;
};

/* Each thread stays until the next has had its try. */
static void *try_next(void *data)
{
	struct trial *trial = data;
	pthread_t thread;
	if (trial->count-- == 0)
		return NULL;
	if (thread_start(&thread, try_next, trial))
		pthread_join(thread, NULL);
	else
		trial->error = errno;
	return NULL;
}

bool threads_can_start(int count)
{
	struct trial trial = {count};
	try_next(&trial);
	errno = trial.error;
	return !trial.error;
}
