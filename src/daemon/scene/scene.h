/* The scene as the frame loop sees it: it reports damage, and paints any rectangle. */
#pragma once

#include "render/shape/raster.h"

#define SCENE_MAX_VIEWS 16
#define SCENE_NEVER INT64_MAX

struct scene;

/* A named part of the scene that top-level objects are placed on. */
struct scene_view {
	char name[32];
	struct rect area;
	/* What a screen surface for it is made with. */
	const struct wire_format *format;
	const struct color_table *palette; /* of an indexed format; NULL for the default */
	size_t pitch;
};

/* Hears of each rectangle whose picture may have changed. It is never empty. */
typedef void scene_damage_handler(void *data, struct rect area);

/* A pool of up to `threads` may paint it. Returns NULL when out of memory. */
struct scene *scene_create(scene_damage_handler *damaged, void *data, int threads);
/* Every resource must be gone. */
void scene_destroy(struct scene *scene);

/* Copies 1 to SCENE_MAX_VIEWS views, and moves objects to suit. Call it before any is made. */
void scene_set_views(struct scene *scene, const struct scene_view *views, size_t count);

/* The view of this name in any letter case, or the first for an empty one. NULL if none. */
const struct scene_view *scene_find_view(const struct scene *scene, const char *name);

/*
 * Paints the clip of an XRGB8888 canvas over an opaque background, or with 0 over what is there.
 * Top bytes are left undefined. Neither allocates nor changes the scene. If all that shows is
 * part of one surface, it may instead give that part's `data` and `pitch` to a `loan` that is not
 * NULL.
 */
void scene_paint(const struct scene *scene, const struct canvas *canvas, uint32_t background,
	struct image *loan);

/*
 * Moves all that is animated on to a time, which never goes back, and reports the damage. Returns
 * when it should next be called: no later than `now` for the next frame, or SCENE_NEVER. An edit
 * may make that sooner. No edit may be open.
 */
int64_t scene_advance(struct scene *scene, int64_t now);

/* While no output shows the scene, all of it counts as hidden, and asks for no frames. */
void scene_set_watched(struct scene *scene, bool watched);

size_t scene_object_count(const struct scene *scene);
