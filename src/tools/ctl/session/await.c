#include "tools/ctl/session/await.h"

#include <poll.h>
#include <time.h>

#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/number.h"

#define MOST_RETRIES 5

int64_t await_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

int64_t await_after(int64_t time, int64_t duration)
{
	return duration > AWAIT_FOREVER - time ? AWAIT_FOREVER : time + duration;
}

enum awaited await(struct session *session, int fd, int64_t deadline, GError **error)
{
	for (uint32_t restarts = session->restarts;;) {
		if (session->blitd && !session_drop_events(session, error))
			return AWAITED_LOSS;
		if (session->restarts != restarts)
			return AWAITED_RESTART;
		int64_t left = MIN(deadline - await_now(), (int64_t)INT32_MAX * SECOND);
		if (left <= 0)
			return AWAITED_DONE;
		struct pollfd files[] = {
			{fd, POLLIN}, {session->blitd ? blitd_fd(session->blitd) : AWAIT_NO_FILE, POLLIN}};
		ppoll(files, G_N_ELEMENTS(files), &(struct timespec){left / SECOND, left % SECOND}, NULL);
		if (files[0].revents)
			return AWAITED_DONE;
	}
}

bool await_retry(struct session *session, const GError *failure, unsigned *tries)
{
	if (failure->code != STATUS_NO_DAEMON || !session->survives || ++*tries > MOST_RETRIES)
		return false;
	/* Another connection may have been the first to notice. */
	const struct blitd_status *status;
	blitd_status(session->blitd, &status);
	return session_drop_events(session, NULL);
}
