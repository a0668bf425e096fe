/* Whatever changes by itself as time passes. */
#pragma once

#include "daemon/scene/tree/object.h"

/* Embed it in its owner. Zeroed but for `tick`, it is stopped. */
struct ticker {
	struct list link;
	/*
	 * Brings its owner up to scene_now(), and returns when that will next show a change: at once
	 * for every frame, or SCENE_NEVER. It may be called at any time before that too.
	 */
	int64_t (*tick)(struct scene *scene, struct ticker *ticker);
};

/* Both are harmless when repeated, and may be called from a tick. */
void ticker_start(struct scene *scene, struct ticker *ticker);
void ticker_stop(struct ticker *ticker);

int64_t scene_now(const struct scene *scene);

/* A `wait` on the object lasts until every hold is released. For what is not an animation, but
 * ends. */
void object_hold_waits(struct object *object);
void object_release_waits(struct object *object);
