/*
 * A glide eases out as a cubic, which sets off at three times its mean speed. So a fling goes a
 * third as far as the finger would have in that time, and one that is cut short takes less time.
 */
#include "daemon/scene/kinds/drag.h"

#include <stdlib.h>

#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/kinds/scroll.h"
#include "daemon/scene/layout/locate.h"
#include "daemon/scene/time/animation.h"
#include "daemon/scene/time/easing.h"
#include "daemon/scene/tree/changes.h"

#define LONGEST_GLIDE SECOND
#define SHORTEST_GLIDE (250 * MILLISECOND)
/* In pixels a second. */
#define SLOWEST_FLING 100
#define FASTEST_FLING 10000
/* In pixels: so near its goal, a glide looks over. */
#define NEARLY_THERE 4
#define NOTCHES_PER_SIDE 8

/* What one axis has to move in, in pixels. */
struct track {
	int32_t least, most, side;
	int64_t snap; /* 24.8; 0 for none */
};

static struct drag *drag_of(const struct object *plane)
{
	return &OBJECT_STATE(struct scroll, plane)->drag;
}

static int32_t within_reach(int64_t pixels)
{
	return (int32_t)CLAMP(pixels, -OBJECT_REACH, OBJECT_REACH);
}

static int64_t to_pixels(int32_t distance, int32_t scale)
{
	return floor_divide(number_scale(distance, scale) + COORD_ONE / 2, COORD_ONE);
}

bool object_is_draggable(const struct object *object)
{
	return object->impl == &scroll_impl && drag_of(object)->axes && object_visible(object);
}

enum drag_fit drag_fit(const struct object *plane, struct offset distance)
{
	bool across = llabs(distance.x) > llabs(distance.y);
	if (!(drag_of(plane)->axes & (across ? BLITD_DRAG_X : BLITD_DRAG_Y)))
		return DRAG_FIT_NONE;
	if (object_is_being_edited(plane))
		return DRAG_FIT_MOVES;
	struct rect ends = scroll_ends(plane);
	const struct geometry *now = &plane->geometry;
	bool has_room = across ? (distance.x > 0 ? now->scroll_x < ends.x1 : now->scroll_x > ends.x0)
						   : (distance.y > 0 ? now->scroll_y < ends.y1 : now->scroll_y > ends.y0);
	return has_room ? DRAG_FIT_MOVES : DRAG_FIT_AT_END;
}

bool drag_is_moving(const struct object *plane)
{
	const struct drag *drag = drag_of(plane);
	if (drag->phase != DRAG_GLIDING)
		return drag->phase == DRAG_RELEASED || drag->phase == DRAG_TURNED;
	return abs(drag->x.to - drag->written.x) + abs(drag->y.to - drag->written.y) > NEARLY_THERE;
}

bool drag_is_held(const struct object *object)
{
	return object->impl == &scroll_impl && drag_of(object)->phase == DRAG_HELD;
}

static void enter(struct object *plane, enum drag_phase phase)
{
	drag_of(plane)->phase = phase;
	ticker_start(object_timeline(plane), &OBJECT_STATE(struct scroll, plane)->ticker);
}

void drag_hold(struct object *plane)
{
	struct drag *drag = drag_of(plane);
	/* The last pull may not have been shown yet. */
	bool behind = drag->phase == DRAG_RELEASED;
	int32_t x = behind ? drag->x.to : plane->geometry.scroll_x;
	int32_t y = behind ? drag->y.to : plane->geometry.scroll_y;
	drag->x = (struct drag_axis){x, x};
	drag->y = (struct drag_axis){y, y};
	enter(plane, DRAG_HELD);
}

void drag_pull(struct object *plane, struct offset distance)
{
	struct drag *drag = drag_of(plane);
	struct scale scale = plane->geometry.inner.scale;
	drag->x.to = within_reach(drag->x.from + to_pixels(distance.x, scale.x));
	drag->y.to = within_reach(drag->y.from + to_pixels(distance.y, scale.y));
}

static int32_t speed_of(int32_t distance, int32_t scale, int64_t time)
{
	int64_t speed = time ? within_reach(to_pixels(distance, scale)) * SECOND / time : 0;
	return llabs(speed) < SLOWEST_FLING ? 0 : (int32_t)CLAMP(speed, -FASTEST_FLING, FASTEST_FLING);
}

void drag_release(struct object *plane, struct offset distance, int64_t time, int64_t now)
{
	struct drag *drag = drag_of(plane);
	drag->x.speed = speed_of(distance.x, plane->geometry.inner.scale.x, time);
	drag->y.speed = speed_of(distance.y, plane->geometry.inner.scale.y, time);
	drag->start = now;
	enter(plane, DRAG_RELEASED);
}

static void add_notches(struct drag_axis *axis, int32_t notches)
{
	axis->notches = (int32_t)CLAMP((int64_t)axis->notches + notches, INT32_MIN, INT32_MAX);
	axis->speed = 0;
}

void drag_turn_wheel(struct object *plane, struct offset notches, int64_t now)
{
	struct drag *drag = drag_of(plane);
	if (drag->phase == DRAG_RESTING) {
		drag->x.to = plane->geometry.scroll_x;
		drag->y.to = plane->geometry.scroll_y;
	}
	add_notches(&drag->x, notches.x);
	add_notches(&drag->y, notches.y);
	drag->start = now;
	enter(plane, DRAG_TURNED);
}

/* The ticker's part. */

static struct track track_of(const struct object *plane, struct rect ends, enum blitd_drag axis)
{
	const struct geometry *now = &plane->geometry;
	bool across = axis == BLITD_DRAG_X;
	struct track track = across ? (struct track){ends.x0, ends.x1, now->size.width}
								: (struct track){ends.y0, ends.y1, now->size.height};
	if (!(drag_of(plane)->axes & axis)) {
		struct camera camera = scroll_camera(plane);
		track.least = track.most = across ? camera.x : camera.y;
	}
	int64_t snap = object_length(
		plane, BLITD_PROPERTY_SNAP, track.side, across ? now->inner.scale.x : now->inner.scale.y);
	track.snap = snap < COORD_ONE ? 0 : snap;
	return track;
}

static int32_t on_track(const struct track *track, int64_t place)
{
	return (int32_t)CLAMP(place, track->least, track->most);
}

static int32_t nearest_stop(const struct track *track, int64_t wanted)
{
	int32_t place = on_track(track, wanted);
	if (!track->snap)
		return place;
	int64_t stops = ((int64_t)(place - track->least) * COORD_ONE + track->snap / 2) / track->snap;
	int32_t stop =
		on_track(track, track->least + (stops * track->snap + COORD_ONE / 2) / COORD_ONE);
	return track->most - place < abs(stop - place) ? track->most : stop;
}

/* Between stops it cannot rest, so there the parts of a notch have to add up. */
static int64_t take_notches(struct drag_axis *axis, const struct track *track)
{
	int64_t notches = axis->notches;
	axis->notches = track->snap ? axis->notches % NUMBER_ONE : 0;
	return track->snap ? notches / NUMBER_ONE * track->snap / COORD_ONE
					   : notches * track->side / NOTCHES_PER_SIDE / NUMBER_ONE;
}

/* Returns how long the glide takes. */
static int64_t plan_axis(struct drag_axis *axis, const struct track *track, int32_t from)
{
	axis->from = from;
	axis->to = nearest_stop(track,
		on_track(track, axis->to) + axis->speed * LONGEST_GLIDE / SECOND / 3 +
			take_notches(axis, track));
	int64_t distance = axis->to - from;
	if (!distance)
		return 0;
	int64_t time = axis->speed ? 3 * distance * SECOND / axis->speed : 0;
	return CLAMP(time, SHORTEST_GLIDE, LONGEST_GLIDE);
}

/* Where it is wanted, as far as the ends allow. */
static struct camera find_goal(const struct object *plane)
{
	const struct drag *drag = drag_of(plane);
	struct rect ends = scroll_ends(plane);
	struct track x = track_of(plane, ends, BLITD_DRAG_X), y = track_of(plane, ends, BLITD_DRAG_Y);
	return (struct camera){on_track(&x, drag->x.to), on_track(&y, drag->y.to)};
}

static void plan_glide(struct object *plane, int64_t now)
{
	struct drag *drag = drag_of(plane);
	struct rect ends = scroll_ends(plane);
	struct track x = track_of(plane, ends, BLITD_DRAG_X), y = track_of(plane, ends, BLITD_DRAG_Y);
	struct camera from = drag->phase == DRAG_TURNED ? scroll_camera(plane) : find_goal(plane);
	int64_t across = plan_axis(&drag->x, &x, from.x), down = plan_axis(&drag->y, &y, from.y);
	drag->duration = MAX(across, down);
	/* The scene runs up to a frame ahead of input, and a commit may have held this up. */
	drag->start = MAX(drag->start, now);
	drag->phase = DRAG_GLIDING;
}

static int32_t part_way(const struct drag_axis *axis, int64_t way)
{
	return axis->from + (int32_t)(((axis->to - axis->from) * way + EASE_ONE / 2) >> EASE_BITS);
}

static void move_to(struct object *plane, struct camera camera)
{
	struct drag *drag = drag_of(plane);
	if (drag->axes & BLITD_DRAG_X)
		animations_stop(plane, BLITD_PROPERTY_CAMERA_X);
	if (drag->axes & BLITD_DRAG_Y)
		animations_stop(plane, BLITD_PROPERTY_CAMERA_Y);
	scroll_set_camera(plane, camera);
	drag->written = scroll_camera(plane);
}

static int32_t to_units(int32_t pixels, int32_t scale)
{
	int64_t units = (int64_t)pixels * COORD_ONE * NUMBER_ONE / MAX(scale, 1);
	return (int32_t)CLAMP(units, INT32_MIN, INT32_MAX);
}

static int64_t rest(struct object *plane, int64_t now)
{
	const struct scene_clock *clock = object_scene(plane)->clock;
	struct camera camera = scroll_camera(plane);
	struct scale scale = plane->geometry.inner.scale;
	drag_of(plane)->phase = DRAG_RESTING;
	resource_note_change(&plane->resource);
	clock->listener->scrolled(clock->listener_data, plane,
		(struct offset){to_units(camera.x, scale.x), to_units(camera.y, scale.y)}, now);
	return SCENE_NEVER;
}

/* A program has set the camera or begun to animate it, and so ends a glide. */
static bool is_overruled(const struct object *plane)
{
	const struct drag *drag = drag_of(plane);
	struct camera camera = scroll_camera(plane);
	union value unused;
	return (drag->axes & BLITD_DRAG_X &&
			   (camera.x != drag->written.x ||
				   animation_sample(plane, BLITD_PROPERTY_CAMERA_X, &unused))) ||
		(drag->axes & BLITD_DRAG_Y &&
			(camera.y != drag->written.y ||
				animation_sample(plane, BLITD_PROPERTY_CAMERA_Y, &unused)));
}

static int64_t glide(struct object *plane, int64_t now)
{
	const struct drag *drag = drag_of(plane);
	int64_t time = MAX(now - drag->start, 0);
	if (time >= drag->duration || !object_shown(plane)) {
		move_to(plane, find_goal(plane));
		return rest(plane, now);
	}
	int64_t way = ease(BLITD_EASE_OUT, ease_fraction(time, drag->duration));
	struct camera camera = scroll_camera(plane);
	if (drag->axes & BLITD_DRAG_X)
		camera.x = part_way(&drag->x, way);
	if (drag->axes & BLITD_DRAG_Y)
		camera.y = part_way(&drag->y, way);
	move_to(plane, camera);
	return now;
}

int64_t drag_advance(struct object *plane, int64_t now)
{
	struct drag *drag = drag_of(plane);
	if (drag->phase == DRAG_RESTING)
		return SCENE_NEVER;
	if (object_is_being_edited(plane) || object_change(plane))
		return now;
	if (!drag->axes || (drag->phase == DRAG_GLIDING && is_overruled(plane)))
		return rest(plane, now);
	if (drag->phase == DRAG_HELD) {
		move_to(plane, find_goal(plane));
		return SCENE_NEVER;
	}
	if (drag->phase != DRAG_GLIDING)
		plan_glide(plane, now);
	return glide(plane, now);
}
