/* The scene's time, and whatever changes by itself as that passes. */
#pragma once

#include "daemon/scene/tree/tree.h"

/* Neither may change the scene. `time` is when it was due. Each returns how many it has told. */
struct time_listener {
	size_t (*finished)(void *data, const struct object *object, enum blitd_property id,
		uint32_t tag, int64_t time);
	size_t (*expired)(void *data, const struct object *object, int64_t time);
};

/* What telling one takes of a budget. */
#define TELLING_COST 256

struct scene_clock {
	int64_t now;
	struct list tickers;
	/* It must have one before anything is animated or given a lifetime. */
	const struct time_listener *listener;
	void *listener_data;
};

static inline int64_t scene_now(const struct scene *scene)
{
	return scene->clock->now;
}

/* Embed it in its owner. Zeroed but for `tick`, it is stopped. */
struct ticker {
	struct list link;
	/*
	 * Brings its owner up to `now`, and returns when that will next show a change: `now` for every
	 * frame, or SCENE_NEVER. It may be called at any time before that too. It may report damage,
	 * and mark an object that is not being edited.
	 */
	int64_t (*tick)(struct ticker *ticker, int64_t now);
};

/* Both are harmless when repeated, and may be called from a tick. */
void ticker_start(struct scene *scene, struct ticker *ticker);
void ticker_stop(struct ticker *ticker);

/* Calls each ticker, and returns the earliest time that any has given. */
int64_t scene_tick(struct scene *scene);
