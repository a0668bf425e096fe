#include "output/drm/route.h"

#include <strings.h>

#include "output/drm/legacy.h"
#include "output/drm/property.h"
#include "util/log.h"

/* The kernel names CRTCs and planes by the bits of a word, so a card has at most 32 of each. */
#define BIT(index) (UINT32_C(1) << (index))

/* The bit of the CRTC that drives a connector now, or 0. */
static uint32_t current_crtc(const struct drm_card *card, const drmModeConnector *info)
{
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, info->encoder_id);
	uint32_t bit = 0;
	for (int i = 0; encoder && i < card->resources->count_crtcs; i++) {
		if (card->resources->crtcs[i] == encoder->crtc_id)
			bit = BIT(i);
	}
	drmModeFreeEncoder(encoder);
	return bit;
}

/* Staying on the same CRTC spares the display a blank, and leaves no lit CRTC without a connector.
 */
static bool choose_crtc(struct drm_route *route, const struct drm_connectors *connectors,
	const struct drm_connector *connector)
{
	const struct drm_card *card = route->card;
	uint32_t choices = current_crtc(card, connector->info) & ~card->taken_crtcs;
	if (!choices) {
		choices = drmModeConnectorGetPossibleCrtcs(card->fd, connector->info) & ~card->taken_crtcs;
		for (int i = 0; i < connectors->count; i++)
			choices &= ~current_crtc(card, connectors->chosen[i].info);
	}
	int index = ffs((int)choices) - 1;
	if (index < 0 || index >= card->resources->count_crtcs)
		return false;
	route->crtc = card->resources->crtcs[index];
	route->crtc_bit = BIT(index);
	return true;
}

/* The caller frees the result. */
static drmModePlane *choose_plane(struct drm_route *route)
{
	const struct drm_card *card = route->card;
	for (uint32_t i = 0; i < card->planes->count_planes; i++) {
		if (card->taken_planes & BIT(i))
			continue;
		drmModePlane *plane = drmModeGetPlane(card->fd, card->planes->planes[i]);
		/* A plane cannot move from one CRTC to another in a single commit. */
		if (plane && (plane->possible_crtcs & route->crtc_bit) &&
			(!plane->crtc_id || plane->crtc_id == route->crtc) &&
			drm_property_find(card->fd, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY) {
			route->plane = plane->plane_id;
			route->plane_bit = BIT(i);
			return plane;
		}
		drmModeFreePlane(plane);
	}
	return NULL;
}

/* Lower is better: XRGB8888 needs no conversion; otherwise opaque, then deep; C8 comes last. */
static uint32_t demerit(const struct wire_format *format)
{
	if (format == FORMAT(XRGB8888))
		return 0;
	if (format_indexed(format))
		return UINT32_MAX;
	return (format->alpha ? 128 : 64) - format->bits;
}

static bool can_show(const struct drm_route *route, const struct wire_format *format)
{
	if (!format || !scanout_can_have(format))
		return false;
	if (!format_indexed(format))
		return true;
	return route->card->atomic
		? drm_property_find(route->card->fd, route->crtc, "GAMMA_LUT").id != 0
		: drm_legacy_gamma_size(route) == 256;
}

static const struct wire_format *choose_format(const struct drm_route *route,
	const drmModePlane *plane, const char *connector, const struct wire_format *wanted)
{
	/* Legacy drivers take more formats than their planes list. */
	if (!route->card->atomic && can_show(route, wanted))
		return wanted;
	const struct wire_format *best = NULL;
	struct offer offer = {0};
	for (uint32_t i = 0; i < plane->count_formats; i++) {
		const struct wire_format *format = wire_format_by_fourcc(plane->formats[i]);
		if (!can_show(route, format))
			continue;
		if (format == wanted)
			return format;
		offer_add(&offer, "%s", format->name);
		if (!best || demerit(format) < demerit(best))
			best = format;
	}
	if (!best)
		log_error("%s takes no format that blitd can draw; name another display with --connector",
			connector);
	else if (wanted)
		log_error("%s cannot show the format %s; give --format one of %s", connector, wanted->name,
			offer_text(&offer));
	return wanted ? NULL : best;
}

bool drm_route_init(struct drm_route *route, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector,
	const drmModeModeInfo *mode, const struct wire_format *format)
{
	*route =
		(struct drm_route){.card = card, .connector = connector->info->connector_id, .mode = *mode};

	drmModePlane *plane = choose_crtc(route, connectors, connector) ? choose_plane(route) : NULL;
	if (!plane) {
		log_error("%s cannot drive %s as well as its other displays; choose one with --connector",
			card->path, connector->name);
		return false;
	}
	route->format = choose_format(route, plane, connector->name, format);
	drmModeFreePlane(plane);
	if (!route->format)
		return false;
	card->taken_crtcs |= route->crtc_bit;
	card->taken_planes |= route->plane_bit;
	return true;
}

bool drm_route_diverted(const struct drm_route *route, const drmModeConnector *info)
{
	return current_crtc(route->card, info) & ~route->crtc_bit;
}

void drm_route_finish(struct drm_route *route)
{
	route->card->taken_crtcs &= ~route->crtc_bit;
	route->card->taken_planes &= ~route->plane_bit;
}
