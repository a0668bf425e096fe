/*
 * Commits on each frame event of the blitd at $BLITD_SOCKET, and prints how many of those commits
 * were shown at the very next vblank: alone, and beside an animation that wants every frame.
 */
#include <err.h>
#include <stdio.h>

#include "blitd.h"

#define COMMITS 300

static const struct blitd_event *await(struct blitd *blitd, enum blitd_event_type type)
{
	for (;;) {
		const struct blitd_event *event = blitd_next_event(blitd, -1);
		if (event &&
			(event->type == BLITD_EVENT_DISCONNECTED || event->type == BLITD_EVENT_REFUSED))
			errx(1, "%s", event->failure->message);
		if (event && event->type == type)
			return event;
	}
}

static struct blitd_object *add_box(struct blitd *blitd)
{
	struct blitd_object *box = blitd_object_create(blitd, NULL, BLITD_KIND_BOX);
	blitd_set_length(box, BLITD_PROPERTY_WIDTH, 0, 16);
	blitd_set_length(box, BLITD_PROPERTY_HEIGHT, 0, 16);
	blitd_set_color(box, BLITD_PROPERTY_COLOR, 0xffff0000);
	return box;
}

static void measure(struct blitd *blitd, struct blitd_object *box, const char *name)
{
	int64_t period = BLITD_SECONDS(1000.0 / blitd_outputs(blitd)->refresh);
	int on_time = 0;
	for (int i = 0; i < COMMITS; i++) {
		/* An event that has waited would be answered late through no fault of the daemon. */
		while (blitd_next_event(blitd, 0))
			continue;
		int64_t refresh = await(blitd, BLITD_EVENT_FRAME)->time;
		blitd_move(box, i + 1, 20);
		blitd_commit(blitd, BLITD_STAGE_SHOWN);
		on_time += await(blitd, BLITD_EVENT_SHOWN)->time - refresh < period * 3 / 2;
	}
	printf("%s: %d of %d commits were shown at the next vblank\n", name, on_time, COMMITS);
}

int main(void)
{
	char error[BLITD_ERROR_SIZE];
	struct blitd *blitd = blitd_connect(NULL, error, sizeof(error));
	if (!blitd)
		errx(1, "%s", error);
	if (!blitd_outputs(blitd))
		errx(1, "blitd has no display; plug one in");
	struct blitd_object *box = add_box(blitd);
	blitd_frames(blitd, 1, NULL);
	measure(blitd, box, "alone");
	blitd_animate_length(add_box(blitd), BLITD_PROPERTY_X, 1, 0,
		BLITD_ANIMATION(.duration = BLITD_SECONDS(2), .passes = BLITD_FOREVER));
	measure(blitd, box, "beside an animation");
	blitd_disconnect(blitd);
	return 0;
}
