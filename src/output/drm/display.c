#include "output/drm/display.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "output/drm/legacy.h"
#include "output/drm/property.h"
#include "util/fixed.h"
#include "util/log.h"

/* Longer than an e-paper panel takes over a frame. */
#define FLIP_PATIENCE (3 * SECOND)
/* The wait after a refused modeset doubles this often, to half a minute. */
#define MAX_DOUBLINGS 6

void drm_review_within(struct drm_context *context, int64_t delay)
{
	int64_t deadline = loop_now(context->loop) + delay;
	if (!loop_timer_running(&context->review) || deadline < context->review.deadline)
		loop_timer_start(context->loop, &context->review, deadline);
}

static void report_flip(struct drm_display *display, int64_t time, bool vblank)
{
	const struct drm_context *context = display->context;
	display->flipping = false;
	loop_timer_stop(&display->stalled);
	context->listener.flipped(context->listener_data, &display->scanout, time, vblank);
}

static void on_shown(struct loop_timer *timer)
{
	struct drm_display *display = CONTAINER_OF(timer, struct drm_display, shown);
	/* The event of an abandoned flip must not pass for that of the next. */
	drm_displays_dispatch(display->route.card);
	report_flip(display, loop_now(display->context->loop), false);
}

static void abandon_flip(struct drm_display *display)
{
	display->flipping = display->mode_is_set = false;
	loop_timer_stop(&display->shown);
	loop_timer_stop(&display->stalled);
}

static void power_off(struct scanout *scanout)
{
	struct drm_display *display = CONTAINER_OF(scanout, struct drm_display, scanout);
	abandon_flip(display);
	display->off = true;
	if (display->paused)
		return;
	int error = display->route.card->atomic ? drm_atomic_power_off(&display->atomic)
											: drm_legacy_power_off(&display->route);
	if (error && error != -ENODEV)
		log_warning("%s does not turn off: %s; see dmesg", scanout->name, strerror(-error));
}

static void set_paused(struct drm_display *display, bool paused)
{
	if (display->paused == paused)
		return;
	display->paused = paused;
	abandon_flip(display);
	loop_timer_stop(&display->failed);
	if (display->off)
		power_off(&display->scanout);
	const struct drm_context *context = display->context;
	context->listener.paused(context->listener_data, &display->scanout, paused);
}

void drm_displays_set_paused(struct drm_card *card, bool paused)
{
	list_for_each (struct drm_display, display, &card->displays, link)
		set_paused(display, paused);
}

/* A pause makes the listener draw everything again, and the next flip set the mode. */
static void restart(struct drm_display *display)
{
	set_paused(display, true);
	set_paused(display, false);
}

static void on_stalled(struct loop_timer *timer)
{
	struct drm_display *display = CONTAINER_OF(timer, struct drm_display, stalled);
	bool was_flipping = display->flipping;
	drm_displays_dispatch(display->route.card);
	if (was_flipping && !display->flipping)
		return;
	log_warning("a flip on %s did not complete; setting its mode again", display->scanout.name);
	restart(display);
}

static void ask_for_mode(struct drm_display *display, const struct scanout_mode *mode)
{
	struct drm_context *context = display->context;
	struct drm_wish *wish = drm_wishes_find(&context->wishes, display->scanout.name);
	if (!wish && !mode)
		return;
	if (!wish)
		wish = drm_wishes_add(&context->wishes, display->scanout.name);
	wish->mode = mode ? *mode : (struct scanout_mode){0};
	display->wants_other_mode =
		!drm_mode_matches(&display->route.mode, mode ? mode : &display->default_mode);
	if (display->wants_other_mode) {
		display->route.card->changed = true;
		drm_review_within(context, 0);
	}
}

/* Goes back from a mode that was asked for. The default is tried for good, as links recover. */
static void modeset_refused(struct drm_display *display)
{
	struct drm_card *card = display->route.card;
	const drmModeModeInfo *mode = &display->route.mode;
	ask_for_mode(display, NULL);
	if (!display->refusals)
		log_error("%s refused %ux%u on %s: %s; trying %s, and dmesg may say more", card->path,
			mode->hdisplay, mode->vdisplay, display->scanout.name, strerror(display->error),
			display->wants_other_mode ? "the default mode" : "again");
	set_paused(display, true);
	card->changed = true;
	drm_review_within(display->context, DRM_RETRY_TIME << display->refusals);
	display->refusals = MIN(display->refusals + 1, MAX_DOUBLINGS);
}

static void on_failed(struct loop_timer *timer)
{
	struct drm_display *display = CONTAINER_OF(timer, struct drm_display, failed);
	struct drm_context *context = display->context;
	struct drm_card *card = display->route.card;
	if (display->error == EACCES || display->error == EPERM) {
		drm_displays_set_paused(card, true);
		drm_card_release(card);
		drm_review_within(context, DRM_RETRY_TIME);
	} else if (display->error == ENODEV) {
		card->gone = true;
		drm_review_within(context, 0);
	} else if (display->mode_is_set) {
		restart(display);
	} else {
		modeset_refused(display);
	}
}

/* The event names the list, not the display, which may be gone by the time it is read. */
static void on_page_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
	unsigned crtc, void *displays)
{
	int64_t time = seconds * SECOND + microseconds * (SECOND / 1000000);
	list_for_each (struct drm_display, display, (struct list *)displays, link) {
		/* A driver without vblank counts none. */
		if (display->route.crtc == crtc && display->flipping)
			report_flip(display, time, sequence != 0);
	}
}

void drm_displays_dispatch(const struct drm_card *card)
{
	drmEventContext handlers = {.version = 3, .page_flip_handler2 = on_page_flip};
	drmHandleEvent(card->fd, &handlers);
}

static int commit(struct drm_display *display, uint32_t framebuffer,
	const struct color_table *palette, const struct rect *changed, size_t count)
{
	const struct drm_route *route = &display->route;
	struct drm_card *card = route->card;
	if (!display->mode_is_set)
		return card->atomic ? drm_atomic_modeset(&display->atomic, framebuffer, palette)
							: drm_legacy_modeset(route, framebuffer, palette);
	if (!card->atomic && display->scanout.buffer_count == 1)
		return drm_legacy_dirty(route, framebuffer, palette, changed, count);
	int error = card->atomic
		? drm_atomic_flip(&display->atomic, framebuffer, palette, changed, count, &card->displays)
		: drm_legacy_flip(route, framebuffer, palette, &card->displays);
	display->flipping = !error;
	return error;
}

/* Letting go of a predecessor's buffers turns off every display that still shows one. */
static void note_mode_set(struct drm_display *display)
{
	const struct drm_card *card = display->route.card;
	display->mode_is_set = true;
	list_for_each (struct drm_display, other, &card->displays, link) {
		if (!other->mode_is_set && !other->off)
			return;
	}
	keeper_tell(display->context->config.keeper, card->buffer_fd, KEEPER_SHOWN);
}

static enum scanout_result flip(
	struct scanout *scanout, int buffer, const struct rect *changed, size_t count)
{
	struct drm_display *display = CONTAINER_OF(scanout, struct drm_display, scanout);
	struct drm_card *card = display->route.card;
	uint32_t framebuffer = display->framebuffers[buffer].id;
	/* A mode that is about to be left must not flash by. */
	if (display->wants_other_mode)
		return SCANOUT_FAILED;
	if (card->uploads_per_buffer && scanout->buffer_count > 1)
		count = 0;

	const struct color_table *palette = scanout->buffers[buffer].palette;
	if (palette && display->mode_is_set &&
		memcmp(palette->colors, display->palette.colors, sizeof(palette->colors)) == 0)
		palette = NULL;

	if (!display->mode_is_set)
		keeper_tell(display->context->config.keeper, card->buffer_fd, KEEPER_SHOWING);
	bool wipes = card->modeset_wipes && !display->mode_is_set;
	int error = commit(display, framebuffer, palette, changed, count);
	struct loop *loop = display->context->loop;
	int64_t now = loop_update_now(loop);
	if (!error) {
		if (palette)
			display->palette = *palette;
		if (!display->mode_is_set)
			note_mode_set(display);
		display->off = false;
		display->refusals = 0;
		if (display->flipping)
			loop_timer_start(loop, &display->stalled, now + FLIP_PATIENCE);
		else
			loop_timer_start(loop, &display->shown, now);
		return wipes ? SCANOUT_WIPED : SCANOUT_QUEUED;
	}
	if (error == -EBUSY || (error == -ENOMEM && display->mode_is_set)) {
		if (display->mode_is_set && !loop_timer_running(&display->stalled))
			loop_timer_start(loop, &display->stalled, now + FLIP_PATIENCE);
		return SCANOUT_RETRY;
	}
	display->error = -error;
	loop_timer_start(loop, &display->failed, now);
	return SCANOUT_FAILED;
}

static void request_mode(struct scanout *scanout, const struct scanout_mode *mode)
{
	ask_for_mode(CONTAINER_OF(scanout, struct drm_display, scanout), mode);
}

static const struct scanout_impl drm_scanout = {
	.backend = "drm", .flip = flip, .power_off = power_off, .request_mode = request_mode};

/* Returns 0, or a negative errno if the card cannot hold the buffers or would not show them. */
static int make_buffers(struct drm_display *display)
{
	for (int i = 0; i < display->scanout.buffer_count; i++) {
		struct drm_framebuffer *framebuffer = &display->framebuffers[i];
		if (!drm_framebuffer_init(
				framebuffer, &display->route, display->context->config.least_pitch))
			return -errno;
		display->scanout.buffers[i] = framebuffer->image;
	}
	return display->route.card->atomic
		? drm_atomic_test(&display->atomic, display->framebuffers[0].id)
		: 0;
}

static void destroy(struct drm_display *display)
{
	abandon_flip(display);
	loop_timer_stop(&display->failed);
	for (size_t i = 0; i < LENGTH(display->framebuffers); i++)
		drm_framebuffer_finish(&display->framebuffers[i], display->route.card);
	drm_route_finish(&display->route);
	free(display->modes);
	free(display);
}

/* The kernel's values are: normal, upside down, left side up and right side up. */
static int panel_quarters(const struct drm_route *route)
{
	static const int quarters[] = {0, 2, 3, 1};
	uint64_t value =
		drm_property_find(route->card->fd, route->connector, "panel orientation").value;
	return value < LENGTH(quarters) ? quarters[value] : 0;
}

static bool add_in_mode(struct drm_context *context, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector,
	const drmModeModeInfo *mode, const drmModeModeInfo *default_mode)
{
	struct drm_route route;
	if (!drm_route_init(&route, card, connectors, connector, mode, context->config.format))
		return false;
	size_t mode_count = (size_t)connector->info->count_modes;
	struct scanout_mode *modes = calloc(mode_count, sizeof(*modes));
	struct drm_display *display = modes ? malloc(sizeof(*display)) : NULL;
	if (!display) {
		free(modes);
		log_error("out of memory for %s; free some and start blitd again", connector->name);
		drm_route_finish(&route);
		return false;
	}
	for (size_t i = 0; i < mode_count; i++)
		modes[i] = drm_mode_describe(&connector->info->modes[i]);
	bool single = context->config.buffer_count == 1;
	const char *legacy_method = single ? "dirtyfb" : "legacy flip";
	*display = (struct drm_display){
		.scanout.impl = &drm_scanout,
		.scanout.buffer_count = single ? 1 : 2,
		.scanout.refresh = drm_mode_refresh(&route.mode),
		.scanout.method = card->atomic ? "atomic" : legacy_method,
		.scanout.modes = modes,
		.scanout.mode_count = mode_count,
		.scanout.quarters = panel_quarters(&route),
		.modes = modes,
		.default_mode = drm_mode_describe(default_mode),
		.context = context,
		.route = route,
		.shown.expired = on_shown,
		.stalled.expired = on_stalled,
		.failed.expired = on_failed,
	};
	snprintf(display->scanout.name, sizeof(display->scanout.name), "%s", connector->name);
	drm_atomic_init(&display->atomic, &display->route);

	int error = make_buffers(display);
	if (error) {
		log_error("%s cannot show %ux%u %s on %s: %s; try a smaller --mode%s, or another --format",
			card->path, route.mode.hdisplay, route.mode.vdisplay, route.format->name,
			connector->name, strerror(-error), context->config.least_pitch ? " or --pitch" : "");
		destroy(display);
		return false;
	}
	list_append(&card->displays, &display->link);
	context->listener.added(context->listener_data, &display->scanout);
	return true;
}

bool drm_display_add(struct drm_context *context, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector)
{
	const drmModeModeInfo *chosen = drm_connector_choose_mode(connector, &context->config);
	if (!chosen)
		return false;
	struct drm_wish *wish = drm_wishes_find(&context->wishes, connector->name);
	const drmModeModeInfo *wished = wish ? drm_mode_find(connector, &wish->mode) : NULL;
	if (wished) {
		if (add_in_mode(context, card, connectors, connector, wished, chosen))
			return true;
		wish->mode = (struct scanout_mode){0};
	}
	const drmModeModeInfo *mode =
		wish ? chosen : drm_mode_keep(card, connector, &context->config, chosen);
	return add_in_mode(context, card, connectors, connector, mode, chosen);
}

/* Another list means another monitor, or a link that has lost bandwidth. */
static bool has_same_modes(const struct drm_display *display, const drmModeConnector *info)
{
	bool same = display->scanout.mode_count == (size_t)info->count_modes;
	for (int i = 0; same && i < info->count_modes; i++)
		same = drm_mode_matches(&info->modes[i], &display->modes[i]);
	return same;
}

void drm_display_review(struct drm_display *display, const struct drm_connectors *connectors)
{
	const struct drm_route *route = &display->route;
	const drmModeConnector *info = NULL;
	for (int i = 0; i < connectors->count; i++) {
		if (connectors->chosen[i].info->connector_id == route->connector)
			info = connectors->chosen[i].info;
	}
	if (!info || display->wants_other_mode || !has_same_modes(display, info) ||
		(display->paused && drm_route_diverted(route, info)))
		drm_display_remove(display);
	else if (display->paused)
		set_paused(display, false);
	else if (drm_property_find(route->card->fd, route->connector, "link-status").value ==
		DRM_MODE_LINK_STATUS_BAD)
		restart(display);
}

void drm_display_remove(struct drm_display *display)
{
	const struct drm_context *context = display->context;
	list_remove(&display->link);
	display->scanout.vanished = display->route.card->gone;
	context->listener.removed(context->listener_data, &display->scanout);
	destroy(display);
}
