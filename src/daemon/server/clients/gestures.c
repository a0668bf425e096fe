#include "daemon/server/clients/gestures.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/scene/kinds/drag.h"
#include "daemon/scene/paint/hit.h"
#include "daemon/scene/time/lifetime.h"
#include "daemon/server/clients/recipient.h"

/* A finger that strays no further than this is still a tap. */
#define SLOP ((int64_t)10 * COORD_ONE)
/* A fling has the finger's speed over this last part of a drag, if that is long enough to tell. */
#define FLING_TIME (100 * MILLISECOND)
#define SAMPLE_TIME (8 * MILLISECOND)

static struct offset place_of(const struct event_input *event)
{
	return (struct offset){event->x, event->y};
}

/* The object itself, an ancestor, or NULL. */
static struct object *nearest_plane(struct object *object)
{
	while (object && !object_is_draggable(object))
		object = object->parent;
	return object;
}

static int32_t difference(int32_t a, int32_t b)
{
	return (int32_t)CLAMP((int64_t)a - b, -INT32_MAX, INT32_MAX);
}

/* How far a camera must go for the point under `from` to come under `to`. */
static struct offset pull_between(const struct object *plane, struct offset from, struct offset to)
{
	struct offset a = object_localise(plane, from), b = object_localise(plane, to);
	return (struct offset){difference(a.x, b.x), difference(a.y, b.y)};
}

/* Planes are offered from the inside out. The first of those that fit best stays. */
struct choice {
	struct object *plane;
	enum drag_fit fit;
};

static void offer(struct choice *choice, struct object *plane, struct offset distance)
{
	enum drag_fit fit = drag_fit(plane, distance);
	if (fit > choice->fit)
		*choice = (struct choice){plane, fit};
}

static void set_pressed(struct gestures *gestures, struct gesture *gesture, struct object *object)
{
	struct object *old = gesture->pressed;
	size_t fingers = 0;
	for (size_t i = 0; i < gestures->count; i++)
		fingers += gestures->all[i].pressed == old;
	if (old && fingers == 1)
		gestures->changed |= object_set_held(old, false);
	if (object)
		gestures->changed |= object_set_held(object, true);
	object_pointer_set(&gesture->pressed, object);
}

static void let_go(struct gestures *gestures, struct gesture *gesture, int64_t now)
{
	if (gesture->holds && drag_is_held(gesture->plane))
		drag_release(gesture->plane, (struct offset){0}, 0, now);
	gestures->changed |= gesture->holds;
	gesture->holds = gesture->drags = false;
}

static void take_hold(
	struct gestures *gestures, struct gesture *gesture, struct object *plane, int64_t now)
{
	let_go(gestures, gesture, now);
	set_pressed(gestures, gesture, NULL);
	object_pointer_set(&gesture->plane, plane);
	drag_hold(plane);
	gesture->holds = gesture->taken = gestures->changed = true;
}

static void end(struct gestures *gestures, struct gesture *gesture, int64_t now)
{
	let_go(gestures, gesture, now);
	set_pressed(gestures, gesture, NULL);
	object_pointer_set(&gesture->plane, NULL);
	*gesture = gestures->all[--gestures->count];
}

static void add_sample(struct gesture *gesture, const struct event_input *event)
{
	struct gesture_sample *samples = gesture->samples;
	/* A fast mouse would otherwise fill them all within a moment. */
	bool replaces = (gesture->sample_count > 0 && event->time == samples[0].time) ||
		(gesture->sample_count > 1 && samples[0].time - samples[1].time < SAMPLE_TIME);
	if (!replaces) {
		memmove(samples + 1, samples, (GESTURE_SAMPLES - 1) * sizeof(*samples));
		gesture->sample_count = MIN(gesture->sample_count + 1, GESTURE_SAMPLES);
	}
	samples[0] = (struct gesture_sample){event->time, place_of(event)};
}

/* A touch on what is gliding only stops it. Returns whether it did. */
static bool begin(struct gestures *gestures, struct object *object, const struct event_input *event)
{
	if (!object || gestures->count == MAX_GESTURES)
		return false;
	struct gesture *gesture = &gestures->all[gestures->count++];
	*gesture = (struct gesture){event->contact, event->code, .start = place_of(event)};
	add_sample(gesture, event);
	object_pointer_set(&gesture->plane, nearest_plane(object));
	for (struct object *plane = gesture->plane; plane; plane = nearest_plane(plane->parent))
		if (drag_is_moving(plane))
			take_hold(gestures, gesture, plane, event->time);
	if (!gesture->taken)
		set_pressed(gestures, gesture, object);
	return gesture->taken;
}

static void try_to_drag(
	struct gestures *gestures, struct gesture *gesture, const struct event_input *event)
{
	struct offset start = gesture->start;
	if (llabs((int64_t)event->x - start.x) <= SLOP && llabs((int64_t)event->y - start.y) <= SLOP)
		return;
	struct choice choice = {0};
	for (struct object *plane = gesture->plane; plane; plane = nearest_plane(plane->parent))
		if (!drag_is_held(plane) || (gesture->holds && plane == gesture->plane))
			offer(&choice, plane, pull_between(plane, start, place_of(event)));
	if (!choice.plane)
		return;
	if (!gesture->holds || choice.plane != gesture->plane)
		take_hold(gestures, gesture, choice.plane, event->time);
	gesture->drags = true;
}

static void move(
	struct gestures *gestures, struct gesture *gesture, const struct event_input *event)
{
	add_sample(gesture, event);
	if (!gesture->drags)
		try_to_drag(gestures, gesture, event);
	if (!gesture->drags)
		return;
	drag_pull(gesture->plane, pull_between(gesture->plane, gesture->start, place_of(event)));
	gestures->changed = true;
}

static void fling(const struct gesture *gesture)
{
	const struct gesture_sample *last = gesture->samples, *first = last;
	while (first + 1 < last + gesture->sample_count && last->time - first[1].time <= FLING_TIME)
		first++;
	int64_t time = last->time - first->time;
	drag_release(gesture->plane, pull_between(gesture->plane, first->at, last->at),
		time < SAMPLE_TIME ? 0 : time, last->time);
}

static bool turn_wheel(struct object *object, struct offset notches, int64_t now)
{
	struct choice choice = {0};
	for (struct object *plane = nearest_plane(object); plane; plane = nearest_plane(plane->parent))
		if (!drag_is_held(plane))
			offer(&choice, plane, notches);
	if (choice.plane)
		drag_turn_wheel(choice.plane, notches, now);
	return choice.plane;
}

/* Most mice have one wheel, which so has to serve for a row too. */
static bool feed_wheel(struct object *object, const struct event_input *event)
{
	return (event->dx || event->dy) &&
		(turn_wheel(object, (struct offset){event->dx, event->dy}, event->time) ||
			(!event->dx && turn_wheel(object, (struct offset){event->dy, 0}, event->time)));
}

static struct gesture *find(struct gestures *gestures, uint32_t contact)
{
	for (size_t i = 0; i < gestures->count; i++)
		if (gestures->all[i].contact == contact)
			return &gestures->all[i];
	return NULL;
}

bool gestures_feed(
	struct gestures *gestures, const struct scene *scene, const struct event_input *event)
{
	struct gesture *gesture = find(gestures, event->contact);
	bool same_button = gesture && gesture->code == event->code;
	if (event->action == BLITD_ACTION_WHEEL) {
		gestures->changed |= feed_wheel(scene_hit(scene, place_of(event)), event);
		return false;
	}
	if (event->action == BLITD_ACTION_DOWN && (!gesture || same_button)) {
		if (gesture)
			end(gestures, gesture, event->time);
		return begin(gestures, scene_hit(scene, place_of(event)), event);
	}
	if (!gesture)
		return false;
	bool lifts = event->action == BLITD_ACTION_UP && same_button;
	if (lifts || event->action == BLITD_ACTION_MOVE)
		move(gestures, gesture, event);
	bool taken = gesture->taken;
	if (lifts && gesture->drags)
		fling(gesture);
	if (lifts || event->action == BLITD_ACTION_CANCEL)
		end(gestures, gesture, event->time);
	return taken;
}

void gestures_review(struct gestures *gestures, int64_t now)
{
	for (struct gesture *each = gestures->all; each < gestures->all + gestures->count; each++) {
		if (each->pressed && !object_visible(each->pressed))
			set_pressed(gestures, each, NULL);
		if (each->plane &&
			(!object_is_draggable(each->plane) || (each->holds && !drag_is_held(each->plane)))) {
			let_go(gestures, each, now);
			object_pointer_set(&each->plane, NULL);
		}
	}
}

void gestures_cancel(struct gestures *gestures, int64_t now)
{
	while (gestures->count)
		end(gestures, gestures->all, now);
}
