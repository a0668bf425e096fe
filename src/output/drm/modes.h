/* A connector's modes as the daemon sees them, and the ones that it has asked for. */
#pragma once

#include "output/drm/connector.h"

/* Outlives the display, so that the mode comes back with it. */
struct drm_wish {
	char connector[32]; /* empty in a free entry */
	struct scanout_mode mode; /* all zeros for the back end's choice */
};

struct drm_wishes {
	struct drm_wish entries[DRM_MAX_DISPLAYS];
	size_t next; /* when all are taken, the oldest makes way */
};

struct drm_wish *drm_wishes_find(struct drm_wishes *wishes, const char *connector);
struct drm_wish *drm_wishes_add(struct drm_wishes *wishes, const char *connector);

struct scanout_mode drm_mode_describe(const drmModeModeInfo *mode);
bool drm_mode_matches(const drmModeModeInfo *mode, const struct scanout_mode *description);
/* The connector's mode of that description, progressive if it can be, or NULL. */
const drmModeModeInfo *drm_mode_find(
	const struct drm_connector *connector, const struct scanout_mode *description);

/*
 * The mode that the connector is lit in, if it has the size of `chosen` and `config` names no
 * rate, and otherwise `chosen`. A change of timings alone is not worth a blank screen.
 */
const drmModeModeInfo *drm_mode_keep(const struct drm_card *card,
	const struct drm_connector *connector, const struct backend_config *config,
	const drmModeModeInfo *chosen);
