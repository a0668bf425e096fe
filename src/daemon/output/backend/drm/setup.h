/*
 * Finds a way to light each connector. When the buffers or a commit are refused, it tries the other
 * CRTCs, then lets go of what an earlier blitd left on screen, then goes down the lesser modes.
 * If none of that works, it starts again from the top after a while.
 */
#pragma once

#include "daemon/output/backend/drm/display.h"

struct drm_setup_result {
	bool unsuited; /* a connector lacks the mode, the format or a CRTC, and the log says so */
	int64_t retry_delay; /* 0 unless a connector is still to be lit */
};

/* Gives each of the connectors a display, if it has none, and tells the listener. */
struct drm_setup_result drm_setup_displays(
	struct drm_context *context, struct drm_card *card, const struct drm_connectors *connectors);
