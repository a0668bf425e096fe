/* What the scene's own files share. */
#pragma once

#include "daemon/scene/paint/item.h"
#include "daemon/scene/resource/watch.h"
#include "daemon/scene/time/timing.h"
#include "daemon/scene/tree/object.h"
#include "util/buffer.h"

enum dirty {
	DIRTY_LISTED = 1 << 0, /* it is in scene.dirty, which holds a reference */
	DIRTY_ADDED = 1 << 1,
	DIRTY_REMOVED = 1 << 2,
	DIRTY_OWNER = 1 << 3, /* the editing connection has created it, or done so again */
	DIRTY_PARENT = 1 << 4,
	DIRTY_LOOK = 1 << 5, /* it needs object_update() */
	DIRTY_KEEP = 1 << 6,
	DIRTY_COST = 1 << 7, /* it may cost more or less to paint */
	DIRTY_PLACE = 1 << 8, /* its x or y has changed, so it needs object_shift() */
	DIRTY_SURFACE = 1 << 9, /* it is one */
	DIRTY_USERS = 1 << 10, /* all that show it have been marked dirty */
	DIRTY_UPDATE = DIRTY_LOOK | DIRTY_PLACE,
};

struct scene {
	scene_damage_handler *damaged;
	void *data;
	const struct scene_watcher *watcher;
	void *watcher_data;
	struct scene_view views[SCENE_MAX_VIEWS];
	size_t view_count;

	struct object root; /* has no account and no properties */
	struct container top_level;
	size_t object_count;
	uint32_t next_age;

	int64_t now;
	struct list tickers;
	struct timeline timeline;
	struct list cameras; /* the scroll planes that follow an object */
	struct list key_takers; /* object.key_link */
	struct list transients; /* surface.review_link: those that may have lost their last user */

	struct text_worker *text_worker;
	size_t text_waiters;
	uint32_t fonts; /* text_worker_fonts(), as labels have last followed it */
	bool text_failed; /* for want of memory or threads */

	/* Scratch space with room for every object, so that painting never allocates. */
	size_t scratch_room;
	size_t workers; /* the room is there once for each pool_worker_index() */
	struct index_hit *hits; /* two for each object */
	struct paint_item *items; /* likewise */

	/* The open edit. */
	struct resource *dirty, **dirty_end;
	enum dirty any_dirty; /* all that has been done to any of them */
	struct buffer undo, old_costs;
	size_t names_matched;
};

static inline struct resource *first_dirty(struct resource *resource, enum dirty how)
{
	while (resource && !(resource->dirty & how))
		resource = resource->next_dirty;
	return resource;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` declares a variable */
/* The list can be far larger than the cache, so it is not walked unless something in it is wanted.
 */
#define for_each_dirty(item, scene, how) \
	for (struct resource *item = \
			 first_dirty((scene)->any_dirty & (how) ? (scene)->dirty : NULL, how); \
		item; item = first_dirty(item->next_dirty, how))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void resource_note_change(const struct scene *scene, struct resource *resource)
{
	if (scene->watcher &&
		(resource->watchers || properties_has(&resource->properties, BLITD_PROPERTY_KEEP)))
		scene->watcher->resource_changed(scene->watcher_data, resource);
}

/* Ends the life of a resource, and of an object's children. */
void resource_destroy(struct scene *scene, struct resource *resource);

/* Makes sure that painting can search an index of this many nodes. */
bool scene_reserve_scratch(struct scene *scene, size_t count, struct fault *fault);

/* Counts in one more object, and gives it an age above all others. */
bool scene_admit(struct scene *scene, struct object *object, struct fault *fault);

/* Numbers the ages from 0 again, in the same order. No edit may be open. */
void scene_close_age_gaps(struct scene *scene);

/* The parent box of a top-level object. Returns false if it names an absent output. */
bool scene_parent_box_for(
	const struct scene *scene, const struct object *object, struct parent_box *outer);

/* The parent box that any attached object lies in, as last applied. Returns false likewise. */
bool object_parent_box(
	const struct scene *scene, const struct object *object, struct parent_box *outer);
/* Its geometry in that box. */
void object_find_geometry(
	const struct scene *scene, const struct object *object, struct geometry *geometry);

/* The parent box that it will lie in once the open edit is applied. It may not be too deep. */
struct parent_box object_wanted_parent_box(const struct scene *scene, const struct object *object);

/* By the kind that it is painted as: one that is about to change has an update of its own. */
static inline bool object_tracks_parent(const struct object *object)
{
	return object->kind && object_impl(object)->tracks_parent;
}

/* Puts it first among its parent's children if it tracks the parent, or else last. */
void object_list_among_siblings(struct object *object);

/* Gives up the state of the kind that it is painted as, and leaves it with none. */
void object_drop_kind(struct object *object);

/* Gives it the input that it asks for. */
void object_follow_input(struct scene *scene, struct object *object, enum blitd_input input);
/* Where it takes or blocks touches, in its own coordinates. */
struct rect object_touch_area(const struct object *object);

/* Moves each camera after the object that it follows. No edit may be open. */
void scene_aim_cameras(struct scene *scene);

/* Notes what the open edit has done to a resource. */
void edit_mark_dirty(struct scene *scene, struct resource *resource, enum dirty how);

/* The last part of edit_set(), for animations. The target and the value must have been checked. */
bool edit_store(struct scene *scene, struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault);

static inline struct object *object_of_node(const struct index_node *node)
{
	return CONTAINER_OF(node, struct object, node);
}

/* Levels under the root by the `parent` properties, counted no further than one past the limit. */
int object_wanted_depth(const struct object *object);

/* Refuses a parent that would make a cycle, or that is already too deep. */
bool edit_check_parent(
	const struct object *object, const struct object *parent, struct fault *fault);

/* Gives it a cost, and its user the difference. */
void object_set_cost(struct object *object, uint32_t cost);
/* Takes back what edit_check_cost() did. */
void costs_undo(struct scene *scene);

/* Keeps the open edit's values, giving up the old ones. */
void edit_forget_undo(struct scene *scene);
/* Closes the open edit, once it has been applied or undone. */
void edit_close(struct scene *scene);
