/* What time adds to an object and to the scene, and where the rest of the scene calls on it. */
#pragma once

#include "daemon/scene/time/alarm.h"
#include "daemon/scene/time/animation.h"

struct lifetime {
	struct alarm alarm;
	struct list renew_link; /* in timeline.renewed */
	bool expired;
	struct object *fallback; /* as last applied, with a reference */
	uint32_t named,
		needed; /* objects whose fallback this is, and those of them that have expired */
};

/* Made when an object first needs it, and kept until the object ends. */
struct timing {
	struct object *object;
	struct list animations; /* animation.link */
	struct alarm alarm; /* for all of them */
	struct list sleep_link; /* in timeline.sleepers, while one is left to fall behind */
	struct list waits; /* object_wait.link */
	struct lifetime lifetime;
};

struct timeline {
	struct alarm *alarms; /* the first that is due */
	struct list sleepers;
	size_t timings, cycles;
	const struct time_listener *listener;
	void *data;
	/* Of the open edit. */
	struct list edited; /* animation.edit_link */
	struct list renewed;
};

/* timing.c */

void timeline_init(struct timeline *timeline);
/* The object's, which is made if need be. NULL with a fault. */
struct timing *timing_reserve(struct scene *scene, struct object *object, struct fault *fault);
/* Ends all that it has, with the object. */
void timing_finish(struct scene *scene, struct object *object);
/* Follows an update or a detaching: what fell behind while it was hidden must catch up. */
void timing_note_update(struct scene *scene, struct object *object, bool was_visible);
void timing_wake_all(struct scene *scene);

/* animation.c */

void animations_ring(struct scene *scene, struct alarm *alarm);
/* Has the open edit stop the animation of a property, or of all for WIRE_PROPERTY_COUNT. */
void animations_stop(struct scene *scene, const struct object *object, enum blitd_property id);
void animations_apply(struct scene *scene);
void animations_undo(struct scene *scene);
void animations_finish(struct timing *timing);

/* lifetime.c */

void lifetime_ring(struct scene *scene, struct alarm *alarm);
/* Gets ready for a property that the open edit has set. */
bool lifetime_prepare(
	struct scene *scene, struct object *object, enum blitd_property id, struct fault *fault);
/* Has the open edit renew the object and its ancestors. */
void lifetime_renew(struct scene *scene, const struct object *object);
void lifetimes_apply(struct scene *scene);
void lifetimes_undo(struct scene *scene);
void lifetime_finish(struct scene *scene, struct lifetime *lifetime);
/* Whether it has expired, or is a fallback that nothing needs. */
bool lifetime_hides(const struct object *object);

/* cycle.c */

/* Has its palette look again at whether and how far it rotates. */
void cycle_review(const struct object *object);
