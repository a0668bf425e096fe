/* The scene's time, and who hears of what ends as that passes. */
#pragma once

#include "daemon/scene/tree/tree.h"

/* None may change the scene. `time` is when it was due. Each returns how many it has told. */
struct time_listener {
	size_t (*finished)(void *data, const struct object *object, enum blitd_property id,
		uint32_t tag, int64_t time);
	size_t (*expired)(void *data, const struct object *object, int64_t time);
	/* `camera` is in the units of the plane's children. */
	size_t (*scrolled)(void *data, const struct object *plane, struct offset camera, int64_t time);
};

/* What telling one takes of a budget. */
#define TELLING_COST 256

struct scene_clock {
	int64_t now;
	struct calendar *calendar;
	/* It must have one before anything is animated or given a lifetime. */
	const struct time_listener *listener;
	void *listener_data;
};

static inline int64_t scene_now(const struct scene *scene)
{
	return scene->clock->now;
}
