#include "daemon/scene/time/ticker.h"

#include "daemon/scene/edit/edit.h"
#include "daemon/scene/private.h"
#include "daemon/scene/resource/transient.h"

void ticker_stop(struct ticker *ticker)
{
	if (ticker->link.next)
		list_remove(&ticker->link);
}

void ticker_start(struct scene *scene, struct ticker *ticker)
{
	ticker_stop(ticker);
	list_append(&scene->tickers, &ticker->link);
}

int64_t scene_now(const struct scene *scene)
{
	return scene->now;
}

void scene_set_watched(struct scene *scene, bool watched)
{
	if (watched && !scene->root.opacity)
		timing_wake_all(scene);
	scene->root.opacity = watched ? NUMBER_ONE : 0;
}

/* All that are due share one edit, and applying it may make more of them due. */
static void ring_alarms(struct scene *scene)
{
	for (;;) {
		struct alarm *alarm = scene->timeline.alarms;
		if (alarm && alarm->due <= scene->now) {
			alarm_stop(alarm);
			alarm->ring(scene, alarm);
		} else if (scene->dirty) {
			edit_apply(scene, NULL);
		} else {
			return;
		}
	}
}

/* A tick may stop any other ticker, so those still to run wait in a list of their own. */
int64_t scene_advance(struct scene *scene, int64_t now)
{
	scene->now = MAX(scene->now, now);
	ring_alarms(scene);
	struct list waiting;
	list_append(&scene->tickers, &waiting);
	list_remove(&scene->tickers);

	int64_t next = SCENE_NEVER;
	while (!list_empty(&waiting)) {
		struct ticker *ticker = CONTAINER_OF(waiting.next, struct ticker, link);
		ticker_start(scene, ticker);
		int64_t due = ticker->tick(scene, ticker);
		next = MIN(next, due);
	}
	transients_remove_unused(scene);
	scene_aim_cameras(scene);
	return scene->timeline.alarms ? MIN(next, scene->timeline.alarms->due) : next;
}
