/* Animations and lifetimes, as the server sees them. */
#pragma once

#include "daemon/scene/time/motion.h"
#include "daemon/scene/tree/object.h"

/* Neither may change the scene. `time` is when it was due. */
struct time_listener {
	void (*finished)(void *data, const struct object *object, enum blitd_property id, uint32_t tag,
		int64_t time);
	void (*expired)(void *data, const struct object *object, int64_t time);
};

/* It must have one before anything is animated or given a lifetime. */
void scene_set_time_listener(struct scene *scene, const struct time_listener *listener, void *data);

/*
 * Part of an edit. The motion, whose steps are copied, starts from the property's value, and its
 * `start` counts from now. The caller has checked all but the target. `tag` is for the listener.
 */
bool edit_animate(struct scene *scene, struct resource *resource, const struct motion *motion,
	uint32_t tag, struct fault *fault);

/* Part of an edit that draws into a surface: renews the lifetimes of all that show it. */
void edit_renew_users(struct scene *scene, const struct surface *surface);

typedef void motion_visitor(void *data, const struct motion *motion);
/* Those of its animations, as the open edit leaves them. */
void object_visit_motions(const struct object *object, motion_visitor *visit, void *data);

/* When its `ttl` runs out, or ran out; or SCENE_NEVER. Setting needs a `ttl`, and renews nothing.
 */
int64_t object_deadline(const struct object *object);
void object_set_deadline(struct scene *scene, struct object *object, int64_t deadline);

/* Animations fall behind while they are hidden. Call this before reading what may be hidden. */
void scene_catch_up(struct scene *scene);

/* Embed it in its owner, which gives up waiting with list_remove(). */
struct object_wait {
	struct list link;
	void (*done)(struct object_wait *wait);
};

/* Calls `done`, perhaps at once, when nothing is left on the object that will end, or it is gone.
 */
bool object_wait(
	struct scene *scene, struct object *object, struct object_wait *wait, struct fault *fault);
