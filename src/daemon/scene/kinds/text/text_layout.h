/* Text that has been laid out, or soon will be: counted, shared within an account and charged to
 * it. */
#pragma once

#include "daemon/scene/tree/changes.h"
#include "render/text/text.h"

struct text_layout;

/* Returns a reference, and starts the work if need be. NULL with a fault. */
struct text_layout *text_layout_request(
	struct account *account, const struct text_spec *spec, bool bulk, struct fault *fault);
/* The same, but the reference is the hold's. It also fails if the layout is known to be refused. */
struct text_layout *text_layout_hold(
	struct hold *hold, const struct text_spec *spec, struct fault *fault);
/* Takes no reference. NULL if nobody holds one that was laid out in the present fonts. */
struct text_layout *text_layout_find(const struct account *account, const struct text_spec *spec);
/* Whether that would find this one, which may be NULL. */
bool text_layout_is(const struct text_layout *layout, const struct text_spec *spec);
/*
 * The width of unwrapped text, if it has been laid out in any box, or else -1. `likely` may be
 * NULL, and is tried first.
 */
int32_t text_layout_natural_width(
	const struct account *account, const struct text_layout *likely, const struct text_spec *spec);

/* All four tolerate NULL. Work that nobody wants any more is dropped. */
struct text_layout *text_layout_ref(struct text_layout *layout);
void text_layout_unref(struct text_layout *layout);
struct asset *text_layout_asset(struct text_layout *layout);
struct text_layout *text_layout_from(struct asset *asset);

/* Fails, with the cause, if it has been refused. */
bool text_layout_check(const struct text_layout *layout, struct fault *fault);
const struct text_spec *text_layout_spec(const struct text_layout *layout);
bool text_layout_pending(const struct text_layout *layout);
/* NULL if the layout is NULL, pending or refused. */
const struct text_result *text_layout_result(const struct text_layout *layout);

/* Wakes an object once a layout is no longer pending. All zeros waits for nothing. */
struct text_waiter {
	struct wakeup wakeup;
	struct text_layout *layout; /* a reference */
};

/* Waits for this layout instead, which may be ready already, or with NULL for none. */
void text_waiter_set(struct text_waiter *waiter, struct object *object, struct text_layout *layout);

/* What all users' text shares. */
struct text_cache {
	struct text_worker *worker;
	size_t waiters; /* for layouts that are pending */
	uint32_t fonts; /* text_worker_fonts(), as labels have last followed it */
	bool failed; /* for want of memory or threads */
};

/* Takes in a job that the worker has done. Returns whether an object was waiting for it. */
bool text_layout_take_in(struct text_job *job);

/* Makes a style from a request's 16.16 size and its width, if they are in range. */
bool text_style_init(struct text_style *style, int32_t size, int32_t width, struct fault *fault);
