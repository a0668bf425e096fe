/* What the daemon itself makes of touches and the wheel: it shows presses, and drags planes. */
#pragma once

#include "daemon/scene/tree/tree.h"

#define MAX_GESTURES 32
#define GESTURE_SAMPLES 16

/* Where a finger was, in the scene. */
struct gesture_sample {
	int64_t time;
	struct offset at;
};

/* A finger, or the pointer while its first button is down. Both objects have a reference. */
struct gesture {
	uint32_t contact, code;
	struct object *pressed; /* or NULL */
	struct object *plane; /* the one that it holds, or else the nearest that it could; or NULL */
	bool holds, drags;
	bool taken; /* it has held a plane, and so is no touch any more */
	struct offset start;
	struct gesture_sample samples[GESTURE_SAMPLES]; /* the newest first */
	size_t sample_count;
};

/* All zeros is none. */
struct gestures {
	struct gesture all[MAX_GESTURES];
	size_t count;
	bool changed; /* the scene has to advance for what they have done */
};

/*
 * Takes an event of a finger, the pointer or the wheel. Returns whether that contact now belongs to
 * a plane, and so to no object.
 */
bool gestures_feed(
	struct gestures *gestures, const struct scene *scene, const struct event_input *event);
/* Lets go of what the scene has hidden or removed. */
void gestures_review(struct gestures *gestures, int64_t now);
void gestures_cancel(struct gestures *gestures, int64_t now);
