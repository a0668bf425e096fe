/* Follows an output's picture. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

void blitd_watch(struct blitd *blitd, const char *output)
{
	struct watch *watch = &blitd->watch;
	if (watch->serial)
		return;
	watch->serial = next_serial(blitd);
	outbox_add(blitd, WIRE_REQUEST_WATCH, &(struct request_watch){watch->serial, output});
	outbox_flush(blitd);
}

void watch_refused(struct blitd *blitd, const struct blitd_failure *failure)
{
	events_push(blitd, &(struct blitd_event){.type = BLITD_EVENT_DAMAGE, .failure = failure});
}

static bool lies_within(struct blitd_rect rect, const struct blitd_pixels *pixels)
{
	return rect.x >= 0 && rect.y >= 0 && rect.width > 0 && rect.height > 0 &&
		rect.width <= pixels->width - rect.x && rect.height <= pixels->height - rect.y;
}

bool watch_take(struct blitd *blitd, const struct event_damage *event)
{
	struct watch *watch = &blitd->watch;
	struct blitd_pixels pixels = {
		NULL, event->width, event->height, event->pitch, BLITD_FORMAT_XRGB8888};
	size_t count = event->rects.size / sizeof(struct blitd_rect);
	if (!watch->serial || watch->answered || event->serial != watch->serial || !count ||
		!mapping_receive(blitd, &watch->mapping, &pixels, event->fresh))
		return false;
	watch->answered = true;
	struct blitd_rect *rects = reallocarray(watch->rects, count, sizeof(*rects));
	if (rects)
		watch->rects = memcpy(rects, event->rects.data, count * sizeof(*rects));
	if (!rects || !pixels.data) {
		fail_connection_for_memory(blitd);
		return true;
	}
	for (size_t i = 0; i < count; i++)
		if (!lies_within(rects[i], &pixels))
			return false;
	watch->damage = (struct blitd_damage){pixels, rects, count};
	events_push(blitd, &(struct blitd_event){.type = BLITD_EVENT_DAMAGE, .damage = &watch->damage});
	return true;
}

void watch_rest(struct watch *watch)
{
	watch->serial = 0;
	watch->answered = false;
}

void watch_finish(struct watch *watch)
{
	mapping_finish(&watch->mapping);
	free(watch->rects);
}
