/* An open graphics card, of which blitd is the master. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <xf86drmMode.h>

#include "util/list.h"

struct drm_card {
	char *path;
	int fd; /* the master, which commits and hears of flips */
	/*
	 * Owns the buffers. It is never master, so a copy can outlive the daemon, keeping the picture
	 * on screen without keeping the card from a successor.
	 */
	int buffer_fd;
	/* The driver keeps a copy of each buffer, which the damage since the last flip cannot mend. */
	bool uploads_per_buffer;
	drmModeRes *resources;
	drmModePlaneRes *planes;
	uint32_t taken_crtcs, taken_planes; /* a bit for each index that a route holds */
	struct list displays; /* to be removed before it is finished */
};

enum drm_card_result {
	DRM_CARD_OPEN,
	DRM_CARD_IGNORED, /* gone, or only good for rendering */
	DRM_CARD_REFUSED, /* the cause and the fix are logged */
};

/* A card that the user has `named` is never ignored. Only an open one needs finishing. */
enum drm_card_result drm_card_init(struct drm_card *card, const char *path, bool named);
void drm_card_finish(struct drm_card *card);
