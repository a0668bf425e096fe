/* Deadlines in the scene's time. Unlike a ticker, an alarm costs nothing until it is due. */
#pragma once

#include <stdint.h>

struct scene;

/* Embed it in its owner. Zeroed but for `ring`, it is stopped. */
struct alarm {
	/* Called once, stopped, inside an edit that scene_advance() then applies. */
	void (*ring)(struct scene *scene, struct alarm *alarm);
	int64_t due;
	struct alarm *child, *sibling, **link;
};

/* Sets or moves the deadline. SCENE_NEVER stops it. Neither function allocates. */
void alarm_start(struct scene *scene, struct alarm *alarm, int64_t due);
void alarm_stop(struct alarm *alarm);
