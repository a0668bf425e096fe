#include "output/drm/connector.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "util/log.h"

#define HERTZ 1000
#define USUAL_REFRESH (60 * HERTZ)

static void name_connector(struct drm_connector *connector)
{
	const char *type = drmModeGetConnectorTypeName(connector->info->connector_type);
	snprintf(connector->name, sizeof(connector->name), "%s-%u", type ? type : "Unknown",
		connector->info->connector_type_id);
}

/* A connector that cannot tell, such as composite video, is used only when no other is in use. */
static void drop_unsure(struct drm_connectors *connectors)
{
	int kept = 0;
	for (int i = 0; i < connectors->count; i++) {
		if (connectors->chosen[i].info->connection == DRM_MODE_CONNECTED)
			connectors->chosen[kept++] = connectors->chosen[i];
		else
			drmModeFreeConnector(connectors->chosen[i].info);
	}
	connectors->count = kept;
}

void drm_connectors_init(struct drm_connectors *connectors, const struct drm_card *card,
	const char *name, struct drm_survey *survey)
{
	bool any_connected = false;
	connectors->count = 0;
	for (int i = 0; i < card->resources->count_connectors; i++) {
		struct drm_connector connector = {
			.info = drmModeGetConnector(card->fd, card->resources->connectors[i])};
		if (!connector.info)
			continue;
		name_connector(&connector);
		bool named = name && strcasecmp(name, connector.name) == 0;
		offer_add(&survey->names, "%s", connector.name);
		survey->has_connectors = true;
		survey->has_named_connector |= named;

		if ((named || !name) && connector.info->connection != DRM_MODE_DISCONNECTED &&
			connector.info->count_modes > 0 && connectors->count < DRM_MAX_DISPLAYS) {
			any_connected |= connector.info->connection == DRM_MODE_CONNECTED;
			connectors->chosen[connectors->count++] = connector;
		} else {
			drmModeFreeConnector(connector.info);
		}
	}
	if (any_connected)
		drop_unsure(connectors);
}

void drm_connectors_finish(struct drm_connectors *connectors)
{
	for (int i = 0; i < connectors->count; i++)
		drmModeFreeConnector(connectors->chosen[i].info);
}

uint32_t drm_mode_refresh(const drmModeModeInfo *mode)
{
	uint64_t pixels = (uint64_t)mode->htotal * mode->vtotal * MAX(mode->vscan, 1);
	uint64_t clock = (uint64_t)mode->clock * 1000 * HERTZ;
	if (mode->flags & DRM_MODE_FLAG_INTERLACE)
		clock *= 2;
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
		pixels *= 2;
	/* Panels that have no timings, such as those on SPI, claim a pixel clock of 1 kHz. */
	if (mode->clock <= 1 || pixels == 0)
		return USUAL_REFRESH;
	return (uint32_t)CLAMP((clock + pixels / 2) / pixels, 1, UINT32_MAX);
}

static bool has_size(const drmModeModeInfo *mode, const struct backend_config *config)
{
	return !config->width || (mode->hdisplay == config->width && mode->vdisplay == config->height);
}

static int64_t refresh_error(const drmModeModeInfo *mode, const struct backend_config *config)
{
	return config->refresh ? llabs((int64_t)drm_mode_refresh(mode) - config->refresh) : 0;
}

/* Lower is better: progressive, then nearest in refresh, then preferred. */
static int64_t demerit(const drmModeModeInfo *mode, const struct backend_config *config)
{
	bool interlaced = mode->flags & DRM_MODE_FLAG_INTERLACE;
	bool preferred = mode->type & DRM_MODE_TYPE_PREFERRED;
	bool free_choice = !config->width && !config->refresh;
	/* That of video= on the kernel's command line, which the console is lit in. */
	if (free_choice && (mode->type & DRM_MODE_TYPE_USERDEF))
		return -2;
	if (free_choice && preferred)
		return -1;
	return ((int64_t)interlaced * HERTZ + refresh_error(mode, config)) * 2 + !preferred;
}

static void explain_modes(
	const struct drm_connector *connector, const struct backend_config *config)
{
	struct offer sizes = {0};
	struct offer rates = {0};
	bool size_exists = false;
	for (int i = 0; i < connector->info->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->info->modes[i];
		/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there are count_modes of them */
		offer_add(&sizes, "%ux%u", mode->hdisplay, mode->vdisplay);
		if (has_size(mode, config)) {
			size_exists = true;
			offer_add(&rates, "%ux%u@%u", mode->hdisplay, mode->vdisplay,
				(drm_mode_refresh(mode) + HERTZ / 2) / HERTZ);
		}
	}
	if (size_exists)
		log_error("%s has no mode %dx%d@%g; give --mode one of %s", connector->name, config->width,
			config->height, (double)config->refresh / HERTZ, offer_text(&rates));
	else
		log_error("%s has no mode %dx%d; give --mode one of %s", connector->name, config->width,
			config->height, offer_text(&sizes));
}

const drmModeModeInfo *drm_connector_choose_mode(
	const struct drm_connector *connector, const struct backend_config *config)
{
	/* The kernel lists the largest and fastest first, so the first of equals wins. */
	const drmModeModeInfo *best = NULL;
	int64_t least = INT64_MAX;
	for (int i = 0; i < connector->info->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->info->modes[i];
		if (has_size(mode, config) && refresh_error(mode, config) <= HERTZ / 2 &&
			demerit(mode, config) < least) {
			best = mode;
			least = demerit(mode, config);
		}
	}
	if (least == INT64_MAX)
		explain_modes(connector, config);
	return best;
}
