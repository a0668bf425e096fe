/* Carries a program over a restart of the daemon. */
#include <errno.h>
#include <poll.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "client.h"

#define RETRY_MS 50

int64_t now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A daemon of version 1 cannot tell what it has restored. */
static void identify(struct blitd *blitd)
{
	blitd->resumed = blitd->version < 2;
	blitd->restored_commit = 0;
	if (!blitd->resumed)
		outbox_add(blitd, WIRE_REQUEST_IDENTIFY, &(struct request_identify){blitd->token});
}

void blitd_survive_restarts(struct blitd *blitd, int timeout_ms)
{
	if (timeout_ms && !blitd->token) {
		/* Early in a boot the kernel has no random numbers, and then this will do. */
		blitd->token = ((uint64_t)getpid() << 32 ^ (uintptr_t)blitd) + (uint64_t)now_ms();
		(void)!getrandom(&blitd->token, sizeof(blitd->token), GRND_NONBLOCK);
		identify(blitd);
	}
	blitd->patience = timeout_ms;
	outbox_add(blitd, WIRE_REQUEST_RETURNS, &(struct request_returns){timeout_ms != 0});
	outbox_flush(blitd);
}

/* Returns 0, ETIMEDOUT, or EINTR for a signal. */
static int reopen_in_time(struct blitd *blitd)
{
	for (;;) {
		int64_t left = blitd->lost_at + blitd->patience - now_ms();
		int timeout_ms = blitd->patience < 0 ? -1 : left > RETRY_MS ? (int)left : RETRY_MS;
		int cause = connection_reopen(blitd, timeout_ms);
		if (!cause)
			return 0;
		if (blitd->patience > 0 && left <= 0)
			return ETIMEDOUT;
		if (cause == EINTR || poll(NULL, 0, RETRY_MS) < 0)
			return EINTR;
	}
}

/*
 * Tells the new daemon what the old one knew of the connection. Returns 0, EPERM, or EINTR if this
 * one has ended too, before it said what it restored.
 */
static int resume(struct blitd *blitd)
{
	if (blitd->has_user && blitd_act_as(blitd, blitd->user) == BLITD_REFUSED) {
		fail_connection(blitd, blitd->last_failure.view.code, blitd->last_failure.view.message);
		return EPERM;
	}
	if (blitd->has_priority)
		blitd_set_priority(blitd, blitd->priority);
	identify(blitd);
	blitd_survive_restarts(blitd, blitd->patience);
	while (!blitd->resumed && !blitd->lost)
		inbox_read(blitd, -1);
	if (!blitd->resumed)
		return EINTR;
	blitd_listen(blitd, blitd->listens);
	if (blitd->topics || blitd->idle)
		blitd_subscribe(blitd, blitd->topics, blitd->idle);
	blitd_frames(blitd, blitd->frames_every, blitd->frames_output);
	return 0;
}

bool reconnect(struct blitd *blitd)
{
	blitd_discard(blitd);
	blitd->replies.count = 0;
	handles_forget(&blitd->handles);
	outputs_forget(blitd);
	watch_rest(&blitd->watch);
	if (!blitd->lost_at)
		blitd->lost_at = now_ms();
	int cause = reopen_in_time(blitd);
	if (!cause)
		cause = resume(blitd);
	if (cause == EINTR)
		return false;
	blitd->lost_at = 0;
	if (cause)
		blitd->patience = 0;
	else
		events_push(blitd,
			&(struct blitd_event){
				.type = BLITD_EVENT_RECONNECTED, .serial = blitd->restored_commit});
	return true;
}
