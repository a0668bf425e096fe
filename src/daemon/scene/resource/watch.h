/* How whatever saves the scene hears of changes to it. The steps of an animation are none. */
#pragma once

#include "daemon/scene/scene.h"

struct palette;
struct resource;

/* Both may be called inside an edit, which may yet be undone, and may not change the scene. */
struct scene_watcher {
	/* For each resource that is kept or has `watchers`. It outlives the call. */
	void (*resource_changed)(void *data, struct resource *resource);
	void (*palette_changed)(void *data, struct palette *palette);
};

/* NULL for none. */
void scene_set_watcher(struct scene *scene, const struct scene_watcher *watcher, void *data);
