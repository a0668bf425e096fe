/* Published pixels, and the objects that show them. */
#pragma once

#include "daemon/scene/resource/palette.h"
#include "daemon/scene/resource/pixels.h"
#include "daemon/scene/resource/resource.h"

struct scene;

struct surface {
	struct resource resource;
	struct pixels *pixels; /* copied before a write while anything else holds them */
	struct palette *palette; /* if it is indexed; never another */
	struct list palette_link;
	bool flips; /* a commit swaps its pixels with the draft's, and copies none */
	bool blank; /* nothing has been published */
	struct list uses; /* surface_use.link */
	size_t use_count;
	struct list drafts; /* draft.link */
	struct scene *scene; /* once it has been live */
	struct list review_link; /* in scene.transients */
	struct surface *successor; /* has taken its place in the open edit */
};

/* An object's subscription to a surface's damage. It holds a reference. All zeros is none. */
struct surface_use {
	struct surface *surface;
	struct list link;
	struct object *object;
};

static inline struct surface *surface_from(struct resource *resource)
{
	return (struct surface *)resource;
}

/* A cleared surface with the size, pitch and format of `geometry`. Returns NULL with a fault. */
struct surface *surface_create(struct account *account, const struct image *geometry,
	struct palette *palette, struct fault *fault);
/* For when its last reference goes. */
void surface_finish(struct surface *surface);

/* The last of its successors, or itself. */
struct surface *surface_latest(struct surface *surface);

/* Its own pixels that a sprite's `crop` means. */
struct rect surface_crop(const struct surface *surface, struct rect crop);

/* Points a use at another surface, or at none. */
void surface_use_set(struct surface_use *use, struct object *object, struct surface *surface);

/* Tells every object that shows them that these pixels have changed. */
void surface_damage(const struct scene *scene, const struct surface *surface,
	const struct rect *rects, size_t count, struct rect bounds);
