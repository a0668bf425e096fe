/* A connector in use: the scanout that the rest of the daemon sees. */
#pragma once

#include "output/drm/atomic.h"
#include "output/drm/framebuffer.h"

/* What every display of the back end shares. */
struct drm_context {
	struct loop *loop;
	struct backend_config config;
	struct backend_listener listener;
	void *listener_data;
};

struct drm_display {
	struct scanout scanout;
	struct list link; /* in the card's displays */
	const struct drm_context *context;
	struct drm_route route;
	struct drm_atomic atomic;
	struct drm_framebuffer framebuffers[2];
	bool mode_is_set;
	struct color_table palette; /* the last that the CRTC was given */
	struct loop_timer mode_shown, failed; /* to tell the listener outside its own call */
};

/*
 * Gives the card a display on one of `connectors`, and tells the listener. Returns false after
 * logging the cause and the fix. A display whose flip fails for good removes itself.
 */
bool drm_display_add(const struct drm_context *context, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector);
void drm_display_remove(struct drm_display *display);

/* Reads the card's events, and tells the listener of its displays' flips. */
void drm_displays_dispatch(const struct drm_card *card);
