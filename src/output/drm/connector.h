/* Which of a card's connectors to use, and in which mode. */
#pragma once

#include "output/drm/card.h"
#include "output/drm/offer.h"
#include "output/scanout.h"

/* A card has no more CRTCs than this, since they are named by the bits of a word. */
#define DRM_MAX_DISPLAYS 32

struct drm_connector {
	char name[32];
	drmModeConnector *info;
};

struct drm_connectors {
	struct drm_connector chosen[DRM_MAX_DISPLAYS];
	int count;
};

/* What the cards probed so far have, plugged in or not. */
struct drm_survey {
	struct offer names;
	bool has_connectors, has_named_connector;
};

/* Probes the card, and chooses the connectors with a display: all, or the one called `name`. */
void drm_connectors_init(struct drm_connectors *connectors, const struct drm_card *card,
	const char *name, struct drm_survey *survey);
void drm_connectors_finish(struct drm_connectors *connectors);

/* The mode that `config` asks for, or the default. Returns NULL after logging why not. */
const drmModeModeInfo *drm_connector_choose_mode(
	const struct drm_connector *connector, const struct backend_config *config);

/* In millihertz, never 0. */
uint32_t drm_mode_refresh(const drmModeModeInfo *mode);
