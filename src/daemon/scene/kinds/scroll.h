/* What the two parts of a scroll plane share: scroll.c has the camera, and drag.c moves it. */
#pragma once

#include "daemon/scene/time/timeline.h"

struct camera {
	int32_t x, y; /* pixels */
};

enum drag_phase {
	DRAG_RESTING,
	DRAG_HELD,
	DRAG_RELEASED, /* these two wait for the ticker to plan a glide */
	DRAG_TURNED,
	DRAG_GLIDING,
};

/* Places are the camera's, in pixels. */
struct drag_axis {
	int32_t from, to; /* of the finger's pull, or of the glide */
	int32_t speed; /* each second, at the release */
	int32_t notches; /* of the wheel, in 16.16, that have yet to move it */
};

struct drag {
	int64_t start, duration; /* of the glide */
	struct drag_axis x, y;
	struct camera written; /* any other that it finds is a program's doing */
	enum blitd_drag axes;
	enum drag_phase phase;
};

struct scroll {
	struct ticker ticker; /* runs while it follows something, or is not resting */
	struct drag drag;
	uint32_t placings; /* of its layout, when the ends were last checked */
	bool may_overshoot;
};

/* scroll.c. These use properties, so the plane may not be being edited. */

/* The least and the greatest camera that a drag can reach, both included. */
struct rect scroll_ends(const struct object *plane);
/* Where its properties put it. */
struct camera scroll_camera(const struct object *plane);
/* Returns whether it is there already. If not, the user's next edit takes it there. */
bool scroll_set_camera(struct object *plane, struct camera camera);

/* drag.c. This is its part of the plane's tick. */
int64_t drag_advance(struct object *plane, int64_t now);
