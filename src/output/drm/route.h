/* The way from a buffer to a display: a primary plane, a CRTC and a connector. */
#pragma once

#include "output/drm/connector.h"

struct drm_route {
	struct drm_card *card;
	uint32_t connector, crtc, plane; /* ids */
	uint32_t crtc_bit, plane_bit; /* as taken from the card */
	drmModeModeInfo mode;
	const struct wire_format *format;
};

/*
 * Takes a CRTC and a plane for one of `connectors`, sparing those that the others are lit by, and
 * chooses the format. Returns false after logging the cause and the fix.
 */
bool drm_route_init(struct drm_route *route, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector,
	const drmModeModeInfo *mode, const struct wire_format *format);
void drm_route_finish(struct drm_route *route);

/* Whether another master has moved the connector to another CRTC, which a modeset would strand. */
bool drm_route_diverted(const struct drm_route *route, const drmModeConnector *info);

/* One channel of a palette's colour, as a gamma table holds it. */
static inline uint16_t drm_gamma_level(uint32_t color, int shift)
{
	return (uint16_t)((color >> shift & 0xff) * 0x101);
}
