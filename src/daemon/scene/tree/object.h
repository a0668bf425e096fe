/*
 * The object tree. An object's properties say what was asked for; the other fields say what is
 * painted, and follow when an edit is applied. Its own coordinates start at the top left of its
 * box. Any object may have children, which are placed in that box and painted above it.
 */
#pragma once

#include "daemon/scene/layout/geometry.h"
#include "daemon/scene/resource/surface.h"
#include "daemon/scene/scene.h"
#include "daemon/scene/tree/index.h"

/* No box starts further out or is larger, so the deepest tree still fits in RECT_FAR. */
#define OBJECT_REACH (RECT_FAR / BLITD_MAX_DEPTH)

/* What a kind paints, in the object's own coordinates. */
struct shape {
	struct rect bounds;
	bool opaque; /* at full opacity, it hides all that is under `bounds` */
	bool layered; /* it paints some pixels more than once, and so must fade as one picture */
};

/* What a kind is given to paint with. */
struct painting {
	struct canvas canvas; /* in its own coordinates, clipped to its shape */
	uint8_t opacity; /* is not 0 */
	struct index_hit *hits; /* scratch for index_search() */
};

/* One kind of object. Any operation may be NULL. */
struct object_impl {
	/* These three work out its geometry, and read nothing but properties. */

	/* Fills in the sides that are unknown. Any that it leaves are the parent's. */
	void (*measure)(const struct object *object, struct scale scale, struct measure *measure);
	/* Changes `scroll`, `clip` and `inner`. */
	void (*arrange)(const struct object *object, struct geometry *geometry);
	/* Moves a child from the position that its properties give it. */
	void (*hold)(const struct object *object, const struct object *child,
		const struct parent_box *inner, struct position *position);
	/* Whether every change to it moves all of its children; whether it moves with every change to
	 * its parent. */
	bool moves_children, tracks_parent;
	bool placeless; /* it has no `arrange`, and its `update` does not care where the box lies */

	/* Works out `state` from the properties and its geometry. It cannot fail. */
	struct shape (*update)(
		struct scene *scene, struct object *object, const struct geometry *geometry);
	void (*paint)(const struct object *object, const struct painting *painting);
	/* If all it paints is an image as it is, with `over`: that image, and which point is at 0, 0.
	 */
	const struct image *(*plain)(const struct object *object, int32_t *x, int32_t *y);
	/* Hears that part of a surface has changed, and returns where that shows. Needed by the kinds
	 * that have a surface_use. */
	struct rect (*showing)(
		const struct object *object, const struct surface_use *use, struct rect part);
	/* In place of `showing`, reports that damage piece by piece. Returns false to have all of it
	 * repainted, if that would take much more than `effort` pieces. */
	bool (*damage)(const struct scene *scene, const struct object *object,
		const struct surface_use *use, struct rect part, int64_t effort);
	/* Gives up what `state` holds. */
	void (*finish)(struct object *object);
};

extern const struct object_impl box_impl;
extern const struct object_impl drawing_impl;
extern const struct object_impl fade_impl;
extern const struct object_impl cycle_impl;
extern const struct object_impl group_impl;
extern const struct object_impl layer_impl;
extern const struct object_impl mode7_impl;
extern const struct object_impl scroll_impl;
extern const struct object_impl sprite_impl;
extern const struct object_impl text_impl;
extern const struct object_impl *const object_impls[WIRE_KIND_COUNT];

/* The most that a box can be, and a 16.16 scale. */
struct envelope {
	int64_t width, height, scale;
	bool shown, removed;
	bool scaled; /* the scale may be other than 1 */
	uint8_t mixes; /* ancestors that may be translucent */
	bool restless; /* an animation may have it laid out again in every frame */
};

struct container {
	struct list children; /* object.sibling_link; those that track their parent come first */
	struct parent_box inner; /* what its children lie in */
	struct envelope envelope; /* with which their costs were estimated */
	size_t count;
	struct index index; /* of those that paint or take touches */
	struct rect extent; /* covers them all; may be too large */
	size_t changes; /* since the extent was last exact */
};

/* A scene may have very many, so each byte counts: docs/performance.md has the target. */
struct object {
	struct resource resource;
	struct timing *timing; /* NULL until it first has an animation or a lifetime */
	struct object *parent;
	struct size size;
	struct rect clip; /* of itself and its children, in its own coordinates */

	/* What painting reads follows, in as few cache lines as can be. */

	/* In the parent's coordinates: where it and its children paint or take touches. Ordered by z,
	 * then age. */
	struct index_node node;
	struct container *container; /* NULL until it first has a child */
	int32_t x, y; /* of its own origin, in the parent's coordinates */
	struct rect painted; /* by itself, in its own coordinates */
	int32_t opacity; /* 16.16; 0 when it is hidden */
	bool opaque : 1, layered : 1; /* as its shape is */
	uint8_t kind; /* follows the resource's when an edit is applied; 0 before the first */
	uint8_t input; /* enum blitd_input */
	uint8_t awaited; /* animations and the like that will end */
	/* The kind's own, zeroed when the kind changes. */
	union {
		void *pointer;
		char bytes[112];
	} state;

	/* Neither moving nor painting a sprite reads these. */

	struct list sibling_link;
	struct list key_link; /* in scene.key_takers, while it asks for keys */
	int32_t scroll_x, scroll_y; /* of its box, in its own coordinates */
};

_Static_assert(2 * WIRE_PROPERTY_COUNT < UINT8_MAX, "each may have two animations, in a takeover");

#define OBJECT_STATE(type, object) \
	((void)sizeof(char[sizeof(type) <= sizeof((object)->state) ? 1 : -1]), (type *)&(object)->state)

static inline bool object_has_children(const struct object *object)
{
	return object->container && object->container->count;
}

/* Whether it is painted at full opacity with its children, and the result is mixed in. */
static inline bool object_fades_as_one(const struct object *object)
{
	return object->layered || object_has_children(object);
}

/* That of the kind that it is painted as. NULL until it is first updated. */
static inline const struct object_impl *object_impl(const struct object *object)
{
	return object_impls[object->kind];
}

static inline struct object *object_from(struct resource *resource)
{
	return (struct object *)resource;
}

static inline int32_t object_word(const struct object *object, enum blitd_property id)
{
	return properties_word(&object->resource.properties, id);
}

static inline const union slot *object_value(const struct object *object, enum blitd_property id)
{
	return properties_get(&object->resource.properties, id);
}

/* A rectangle property, or RECT_EVERYWHERE. */
static inline struct rect object_rect(const struct object *object, enum blitd_property id)
{
	return properties_rect(&object->resource.properties, id);
}

/* A surface property, or NULL. */
static inline struct surface *object_surface(const struct object *object, enum blitd_property id)
{
	return surface_from(properties_resource(&object->resource.properties, id));
}

/* What its `key` and `key_index` come to: an enum blitd_keying, and the key. */
static inline uint8_t object_keying(const struct object *object, uint32_t *key)
{
	const union slot *index = object_value(object, BLITD_PROPERTY_KEY_INDEX);
	const union slot *value = index ? index : object_value(object, BLITD_PROPERTY_KEY);
	*key = value ? (uint32_t)value->word[0] : 0;
	if (index)
		return BLITD_KEYING_INDEX;
	return value ? BLITD_KEYING_COLOR : BLITD_KEYING_NONE;
}

/* An object property, or NULL. */
static inline struct object *object_other(const struct object *object, enum blitd_property id)
{
	return object_from(properties_resource(&object->resource.properties, id));
}

static inline struct object *object_wanted_parent(const struct object *object)
{
	return object_other(object, BLITD_PROPERTY_PARENT);
}

/* That of the kind that it has been given, which an open edit may have changed. */
static inline const struct object_impl *object_wanted_impl(const struct object *object)
{
	return object_impls[object->resource.kind];
}

/* The ancestor of an attached object that lies at the top level, or itself. */
static inline const struct object *object_top_level(const struct object *object)
{
	while (object->parent->parent)
		object = object->parent;
	return object;
}

/* Its box, in its own coordinates. */
static inline struct rect object_box(const struct object *object)
{
	return rect_at(object->scroll_x, object->scroll_y, object->size.width, object->size.height);
}

/* What orders siblings of equal z. It may be set only before the object is first painted. */
static inline uint32_t object_age(const struct object *object)
{
	return (uint32_t)object->node.order;
}
void object_set_age(struct scene *scene, struct object *object, uint32_t age);

/* Makes sure that it can take children. */
bool object_reserve_container(struct object *object, struct fault *fault);
void container_init(struct container *container);

/* An attached object is not painted until object_update(). Detaching reports the damage. */
void object_attach(struct object *object, struct object *parent);
void object_detach(const struct scene *scene, struct object *object);

/* Brings what is painted in line with the properties, and reports the damage. */
void object_update(struct scene *scene, struct object *object);
/* The same, and often much sooner, when only its x and y have changed. */
void object_shift(struct scene *scene, struct object *object);

/* Takes it out of the tree, and destroys its children. */
void object_finish(struct scene *scene, struct object *object);

/* Whether an attached object and all of its ancestors are visible, as a screenshot finds them. */
bool object_visible(const struct object *object);
/* The same, while an output shows the scene. A ticker should ask for no frames otherwise. */
bool object_shown(const struct object *object);

/* Reports all that it and its children paint, or a part in its own coordinates. */
void object_damage(const struct scene *scene, const struct object *object);
void object_damage_part(const struct scene *scene, const struct object *object, struct rect part);

/* Files it in its parent's index by what it now paints, and so on up the tree. */
void object_refile(struct object *object);

struct scene_place {
	int32_t x, y; /* of the box, in the scene's coordinates */
	int32_t depth; /* 0 at the top level */
};

typedef void scene_visitor(void *data, const struct object *object, struct scene_place place);

/* Visits every object in the order of painting. The visitor may not change or paint the scene. */
void scene_visit(const struct scene *scene, scene_visitor *visit, void *data);
