/* The scene as the frame loop sees it: it reports damage, and paints any rectangle. */
#pragma once

#include "daemon/scene/paint/buffers.h"
#include "daemon/scene/paint/paint.h"
#include "daemon/scene/time/clock.h"

/* A pool of up to `threads` may paint it. Returns NULL when out of memory. */
struct scene *scene_create(scene_damage_handler *damaged, void *data, int threads);
/* Every user's edit must be finished. */
void scene_destroy(struct scene *scene);

/* Copies 1 to SCENE_MAX_VIEWS views. Call it before any object is made. Objects follow when the
 * scene next advances. */
void scene_set_views(struct scene *scene, const struct scene_view *views, size_t count);

/*
 * Moves all that is animated on to a time, which never goes back, and reports the damage. Each user
 * has this `budget`, and what that leaves undone is for edit_advance(). Returns when it should next
 * be called: no later than `now` for the next frame, or SCENE_NEVER. An edit may make that sooner.
 */
int64_t scene_advance(struct scene *scene, int64_t now, int64_t budget);

/*
 * Gives the date at the scene's time 0, in nanoseconds since 1970, and has the time zones read
 * again. Clocks follow when the scene next advances.
 */
void scene_set_date(struct scene *scene, int64_t origin);

/* While it is, it may show a part of an edit, so a frame should wait. See struct edit. */
bool scene_is_settling(const struct scene *scene);

/*
 * Animations fall behind while they are hidden. This brings up a user's, or with NULL everyone's.
 */
void scene_catch_up(struct scene *scene, const struct account *account, int64_t budget);

/* While no output shows the scene, all of it counts as hidden, and asks for no frames. */
void scene_set_watched(struct scene *scene, bool watched);

/* NULL for none. */
void scene_set_watcher(struct scene *scene, const struct scene_watcher *watcher, void *data);

/* Adds a folder of fonts to the system's, before any text is laid out. The path is borrowed. */
void scene_add_fonts(struct scene *scene, const char *folder);
/* Has the fonts read again. Labels follow, as they do when a change is noticed. */
void scene_reload_fonts(struct scene *scene);
/* An eventfd. When it is readable, read it and call scene_collect_text(). */
int scene_text_fd(const struct scene *scene);
/* Takes in the text that is laid out. Returns whether the scene should advance, to show it. */
bool scene_collect_text(struct scene *scene);
/* Blocks until no object waits for text, and shows it all. */
void scene_await_text(struct scene *scene);
/* Whether text has failed for want of memory or threads, since scene_retry_text(). */
bool scene_text_failed(const struct scene *scene);
/* Has each label ask for what it lacks, when the scene next advances. */
void scene_retry_text(struct scene *scene);
