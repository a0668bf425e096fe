/* Requests that wait for their answer. */
#include <stdio.h>

#include "client.h"

enum blitd_result query_run(
	struct blitd *blitd, struct query *query, enum wire_request request, const void *fields)
{
	outbox_add(blitd, request, fields);
	outbox_flush(blitd);
	blitd->query = query;
	while (!query->finished && !blitd->lost)
		inbox_read(blitd, -1);
	blitd->query = NULL;
	if (blitd->lost)
		return fail_call(blitd, &blitd->loss.view);
	return query->refused ? BLITD_REFUSED : BLITD_OK;
}

static bool take_status(
	struct blitd *blitd, enum wire_event type, const union event *event, void *data)
{
	if (type != WIRE_EVENT_STATUS)
		return false;
	snprintf(blitd->simd, sizeof(blitd->simd), "%s", event->status.simd);
	blitd->status = (struct blitd_status){
		.frames = event->status.frames,
		.pixels_composed = event->status.pixels_composed,
		.wakeups = event->status.wakeups,
		.fps = event->status.fps,
		.clients = event->status.clients,
		.objects = event->status.objects,
		.simd = blitd->simd,
	};
	return true;
}

enum blitd_result blitd_status(struct blitd *blitd, const struct blitd_status **status)
{
	blitd->status = (struct blitd_status){.simd = ""};
	*status = &blitd->status;
	struct query query = {
		.serial = next_serial(blitd), .last = WIRE_EVENT_DONE, .take = take_status};
	return query_run(blitd, &query, WIRE_REQUEST_STATUS, &(struct request_status){query.serial});
}

enum blitd_result blitd_step(struct blitd *blitd, int64_t time)
{
	struct query query = {.serial = next_serial(blitd), .last = WIRE_EVENT_DONE};
	return query_run(blitd, &query, WIRE_REQUEST_STEP, &(struct request_step){query.serial, time});
}
