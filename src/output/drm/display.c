#include "output/drm/display.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "util/fixed.h"
#include "util/log.h"

static void report_flip(struct drm_display *display, int64_t time, bool vblank)
{
	const struct drm_context *context = display->context;
	context->listener.flipped(context->listener_data, &display->scanout, time, vblank);
}

static void on_mode_shown(struct loop_timer *timer)
{
	struct drm_display *display = CONTAINER_OF(timer, struct drm_display, mode_shown);
	report_flip(display, loop_now(display->context->loop), false);
}

static void on_failed(struct loop_timer *timer)
{
	drm_display_remove(CONTAINER_OF(timer, struct drm_display, failed));
}

/* The event names the list, not the display, which may be gone by the time it is read. */
static void on_page_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
	unsigned crtc, void *displays)
{
	int64_t time = seconds * SECOND + microseconds * (SECOND / 1000000);
	list_for_each (struct drm_display, display, (struct list *)displays, link) {
		/* A driver without vblank counts none. */
		if (display->route.crtc == crtc)
			report_flip(display, time, sequence != 0);
	}
}

void drm_displays_dispatch(const struct drm_card *card)
{
	drmEventContext handlers = {.version = 3, .page_flip_handler2 = on_page_flip};
	drmHandleEvent(card->fd, &handlers);
}

static int set_mode(
	struct drm_display *display, uint32_t framebuffer, const struct color_table *palette)
{
	struct loop *loop = display->context->loop;
	int error = drm_atomic_modeset(&display->atomic, framebuffer, palette);
	if (!error) {
		display->mode_is_set = true;
		loop_timer_start(loop, &display->mode_shown, loop_update_now(loop));
	}
	return error;
}

static enum scanout_result flip(
	struct scanout *scanout, int buffer, const struct rect *changed, size_t count)
{
	struct drm_display *display = CONTAINER_OF(scanout, struct drm_display, scanout);
	struct drm_card *card = display->route.card;
	uint32_t framebuffer = display->framebuffers[buffer].id;
	if (card->uploads_per_buffer && scanout->buffer_count > 1)
		count = 0;

	const struct color_table *palette = scanout->buffers[buffer].palette;
	if (palette && display->mode_is_set &&
		memcmp(palette->colors, display->palette.colors, sizeof(palette->colors)) == 0)
		palette = NULL;

	int error = display->mode_is_set
		? drm_atomic_flip(&display->atomic, framebuffer, palette, changed, count, &card->displays)
		: set_mode(display, framebuffer, palette);
	if (!error) {
		if (palette)
			display->palette = *palette;
		return SCANOUT_QUEUED;
	}
	if (error == -EBUSY || (error == -ENOMEM && display->mode_is_set))
		return SCANOUT_RETRY;

	if (error != -ENODEV)
		log_error("%s refused a frame for %s: %s; try a smaller --mode, or see dmesg", card->path,
			scanout->name, strerror(-error));
	struct loop *loop = display->context->loop;
	loop_timer_start(loop, &display->failed, loop_now(loop));
	return SCANOUT_FAILED;
}

static const struct scanout_impl drm_scanout = {.backend = "drm", .flip = flip};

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
	return drm_atomic_test(&display->atomic, display->framebuffers[0].id);
}

static void destroy(struct drm_display *display)
{
	loop_timer_stop(&display->mode_shown);
	loop_timer_stop(&display->failed);
	for (size_t i = 0; i < LENGTH(display->framebuffers); i++)
		drm_framebuffer_finish(&display->framebuffers[i], display->route.card);
	drm_route_finish(&display->route);
	free(display);
}

bool drm_display_add(const struct drm_context *context, struct drm_card *card,
	const struct drm_connectors *connectors, const struct drm_connector *connector)
{
	struct drm_route route;
	if (!drm_route_init(&route, card, connectors, connector, &context->config))
		return false;
	struct drm_display *display = malloc(sizeof(*display));
	if (!display) {
		log_error("out of memory for %s; free some and start blitd again", connector->name);
		drm_route_finish(&route);
		return false;
	}
	*display = (struct drm_display){
		.scanout.impl = &drm_scanout,
		.scanout.buffer_count = context->config.buffer_count == 1 ? 1 : 2,
		.scanout.refresh = drm_mode_refresh(&route.mode),
		.context = context,
		.route = route,
		.mode_shown.expired = on_mode_shown,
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

void drm_display_remove(struct drm_display *display)
{
	const struct drm_context *context = display->context;
	list_remove(&display->link);
	context->listener.removed(context->listener_data, &display->scanout);
	destroy(display);
}
