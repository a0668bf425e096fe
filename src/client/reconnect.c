/* Carries a program over a restart of the daemon. */
#include <poll.h>
#include <time.h>

#include "client.h"

#define RETRY_MS 50

int64_t now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void blitd_survive_restarts(struct blitd *blitd, int timeout_ms)
{
	blitd->patience = timeout_ms;
	outbox_add(blitd, WIRE_REQUEST_RETURNS, &(struct request_returns){timeout_ms != 0});
	outbox_flush(blitd);
}

static bool reopen_in_time(struct blitd *blitd)
{
	int64_t deadline = now_ms() + blitd->patience;
	for (int left = blitd->patience; !connection_reopen(blitd, left);) {
		poll(NULL, 0, RETRY_MS);
		if (blitd->patience > 0 && (left = (int)(deadline - now_ms())) <= 0)
			return false;
	}
	return true;
}

/* Handles keep their ids, which the new daemon has never heard of, until they are released. */
void reconnect(struct blitd *blitd)
{
	blitd_discard(blitd);
	blitd->promises.count = 0;
	blitd->handles.fences_passed = blitd->handles.fences_sent;
	outputs_forget(blitd);
	watch_rest(&blitd->watch);
	if (!reopen_in_time(blitd)) {
		blitd->patience = 0;
		return;
	}
	if (blitd->has_user && blitd_act_as(blitd, blitd->user) != BLITD_OK) {
		fail_connection(blitd, blitd->last_failure.view.code, blitd->last_failure.view.message);
		blitd->patience = 0;
		return;
	}
	if (blitd->has_priority)
		blitd_set_priority(blitd, blitd->priority);
	blitd_survive_restarts(blitd, blitd->patience);
	blitd_listen(blitd, blitd->listens);
	blitd_frames(blitd, blitd->frames_every, blitd->frames_output);
	events_push(blitd, &(struct blitd_event){.type = BLITD_EVENT_RECONNECTED});
}
