/* Text that has been set, or soon will be: counted, shared within an account and charged to it. */
#pragma once

#include "daemon/scene/account/account.h"
#include "render/text/text.h"
#include "util/buffer.h"

struct object;
struct scene;
struct text_layout;

/* Returns a reference, and starts the work if need be. NULL with a fault. */
struct text_layout *text_layout_request(struct scene *scene, struct account *account,
	const struct text_spec *spec, bool bulk, struct fault *fault);
/* Takes no reference. NULL if nobody holds one that was set in the present fonts. */
struct text_layout *text_layout_find(const struct account *account, const struct text_spec *spec);

struct text_layout *text_layout_ref(struct text_layout *layout);
/* Tolerates NULL. Work that nobody wants any more is dropped. */
void text_layout_unref(struct text_layout *layout);

const struct text_spec *text_layout_spec(const struct text_layout *layout);
bool text_layout_pending(const struct text_layout *layout);
/* NULL if the layout is NULL, pending or refused. */
const struct text_result *text_layout_result(const struct text_layout *layout);

/* Has an object updated once a layout is no longer pending. All zeros waits for nothing. */
struct text_waiter {
	struct list link;
	struct text_layout *layout;
	struct object *object;
};

/* Waits for this pending layout instead, or with NULL for none. */
void text_waiter_set(struct text_waiter *waiter, struct object *object, struct text_layout *layout);

/* The layouts that one request needs, kept while it waits for them and is tried again. */
struct text_hold {
	struct scene *scene;
	struct account *account;
	struct buffer layouts;
	size_t passed; /* so many need no waiting for */
	uint32_t retries;
};

/* Requests a layout and keeps it. NULL with a fault, also if it is known to be refused. */
struct text_layout *text_hold_add(
	struct text_hold *hold, const struct text_spec *spec, struct fault *fault);
/* Whether it is too soon to try again. */
bool text_hold_waiting(struct text_hold *hold);
/* The layout that it is waiting for, or NULL. */
struct text_layout *text_hold_awaited(struct text_hold *hold);
/* Comes before each new try, which waits only for what it adds. */
void text_hold_retry(struct text_hold *hold);
/* Lets go of all, and is ready for another request. */
void text_hold_release(struct text_hold *hold);

/* Adds a folder of fonts to the system's, before any text is set. The path is borrowed. */
void scene_add_fonts(struct scene *scene, const char *folder);
/* Has the fonts read again. Labels follow, as they do when a change is noticed. */
void scene_reload_fonts(struct scene *scene);
/* Whether text has failed for want of memory or threads, since scene_update_labels(). */
bool scene_text_failed(const struct scene *scene);
/* Has each label ask for what it lacks. Returns whether there are any. No edit may be open. */
bool scene_update_labels(struct scene *scene);
/* An eventfd. When it is readable, read it and call scene_collect_text(). */
int scene_text_fd(const struct scene *scene);
/* Takes in the layouts that are done. Returns whether an object changed. No edit may be open. */
bool scene_collect_text(struct scene *scene);
/* The same, blocking until no object waits for a layout. */
void scene_await_text(struct scene *scene);

/* Makes a style from a request's 16.16 size and its width, if they are in range. */
bool text_style_init(struct text_style *style, int32_t size, int32_t width, struct fault *fault);
