#include "output/drm/modes.h"

#include <stdio.h>
#include <string.h>

struct drm_wish *drm_wishes_find(struct drm_wishes *wishes, const char *connector)
{
	for (size_t i = 0; i < LENGTH(wishes->entries); i++) {
		if (strcmp(wishes->entries[i].connector, connector) == 0)
			return &wishes->entries[i];
	}
	return NULL;
}

struct drm_wish *drm_wishes_add(struct drm_wishes *wishes, const char *connector)
{
	struct drm_wish *wish = &wishes->entries[wishes->next++ % LENGTH(wishes->entries)];
	snprintf(wish->connector, sizeof(wish->connector), "%s", connector);
	return wish;
}

struct scanout_mode drm_mode_describe(const drmModeModeInfo *mode)
{
	return (struct scanout_mode){.width = mode->hdisplay,
		.height = mode->vdisplay,
		.refresh = drm_mode_refresh(mode),
		.preferred = mode->type & DRM_MODE_TYPE_PREFERRED};
}

bool drm_mode_matches(const drmModeModeInfo *mode, const struct scanout_mode *description)
{
	return mode->hdisplay == description->width && mode->vdisplay == description->height &&
		drm_mode_refresh(mode) == description->refresh;
}

const drmModeModeInfo *drm_mode_find(
	const struct drm_connector *connector, const struct scanout_mode *description)
{
	const drmModeModeInfo *found = NULL;
	for (int i = 0; i < connector->info->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->info->modes[i];
		if (drm_mode_matches(mode, description) &&
			(!found || (found->flags & DRM_MODE_FLAG_INTERLACE)))
			found = mode;
	}
	return found;
}

static bool same_timings(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
	return memcmp(a, b, offsetof(drmModeModeInfo, vrefresh)) == 0 && a->flags == b->flags;
}

const drmModeModeInfo *drm_mode_keep(const struct drm_card *card,
	const struct drm_connector *connector, const struct backend_config *config,
	const drmModeModeInfo *chosen)
{
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, connector->info->encoder_id);
	drmModeCrtc *crtc = encoder ? drmModeGetCrtc(card->fd, encoder->crtc_id) : NULL;
	if (crtc && crtc->mode_valid && !config->refresh && crtc->mode.hdisplay == chosen->hdisplay &&
		crtc->mode.vdisplay == chosen->vdisplay) {
		for (int i = 0; i < connector->info->count_modes; i++) {
			if (same_timings(&connector->info->modes[i], &crtc->mode))
				chosen = &connector->info->modes[i];
		}
	}
	drmModeFreeCrtc(crtc);
	drmModeFreeEncoder(encoder);
	return chosen;
}
