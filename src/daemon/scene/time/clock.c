#include "daemon/scene/time/clock.h"

void ticker_stop(struct ticker *ticker)
{
	if (ticker->link.next)
		list_remove(&ticker->link);
}

void ticker_start(struct scene *scene, struct ticker *ticker)
{
	ticker_stop(ticker);
	list_append(&scene->clock->tickers, &ticker->link);
}

/* A tick may stop any other ticker, so those still to run wait in a list of their own. */
int64_t scene_tick(struct scene *scene)
{
	struct list waiting;
	list_init(&waiting);
	list_splice(&waiting, &scene->clock->tickers);
	int64_t next = SCENE_NEVER;
	while (!list_empty(&waiting)) {
		struct ticker *ticker = CONTAINER_OF(waiting.next, struct ticker, link);
		ticker_start(scene, ticker);
		int64_t due = ticker->tick(ticker, scene_now(scene));
		next = MIN(next, due);
	}
	return next;
}
