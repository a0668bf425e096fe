/* Displays that exist only in memory, with a simulated vblank. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "daemon/output/backend/pacer.h"
#include "daemon/output/backend/scanout.h"
#include "util/log.h"

static const struct scanout_mode common_modes[] = {
	{1920, 1080, 60000, false},
	{1280, 720, 60000, false},
	{1280, 720, 50000, false},
	{800, 600, 60000, false},
	{640, 480, 60000, false},
};

struct headless_scanout {
	struct scanout base;
	struct headless *headless;
	struct loop_timer vblank, mode_timer;
	struct scanout_mode modes[1 + LENGTH(common_modes)]; /* the configured one first */
	struct scanout_mode wanted;
};

struct headless {
	struct backend base;
	struct loop *loop;
	const struct backend_listener *listener;
	void *data;
	struct backend_config config;
	bool suspended;
	int count;
	struct headless_scanout scanouts[];
};

static void vblank_expired(struct loop_timer *timer)
{
	struct headless_scanout *scanout = CONTAINER_OF(timer, struct headless_scanout, vblank);
	struct headless *headless = scanout->headless;
	headless->listener->flipped(headless->data, &scanout->base, timer->deadline, true);
}

static enum scanout_result flip(
	struct scanout *base, int buffer, const struct rect *changed, size_t count)
{
	struct headless_scanout *scanout = CONTAINER_OF(base, struct headless_scanout, base);
	struct headless *headless = scanout->headless;
	int64_t time = loop_update_now(headless->loop);
	if (!headless->config.manual_clock) {
		int64_t period = refresh_period(base->refresh);
		time += period - time % period;
	}
	loop_timer_start(headless->loop, &scanout->vblank, time);
	return SCANOUT_QUEUED;
}

static void power_off(struct scanout *base)
{
	loop_timer_stop(&CONTAINER_OF(base, struct headless_scanout, base)->vblank);
}

static void request_mode(struct scanout *base, const struct scanout_mode *mode)
{
	struct headless_scanout *scanout = CONTAINER_OF(base, struct headless_scanout, base);
	struct loop *loop = scanout->headless->loop;
	scanout->wanted = mode ? *mode : scanout->modes[0];
	loop_timer_start(loop, &scanout->mode_timer, loop_now(loop));
}

static const struct scanout_impl headless_impl = {
	.backend = "headless",
	.flip = flip,
	.power_off = power_off,
	.request_mode = request_mode,
};

static void unmap_buffers(struct scanout *base)
{
	for (int i = 0; i < base->buffer_count; i++)
		munmap(base->buffers[i].data, image_size(&base->buffers[i]));
	base->buffer_count = 0;
}

static bool map_buffers(
	struct scanout *base, struct backend_config config, struct scanout_mode mode)
{
	config.width = mode.width;
	config.height = mode.height;
	struct image buffer = backend_default_buffer(&config);
	base->refresh = mode.refresh;
	base->buffer_count = 0;
	while (base->buffer_count < (config.buffer_count == 1 ? 1 : 2)) {
		buffer.data = mmap(
			NULL, image_size(&buffer), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (buffer.data == MAP_FAILED) {
			log_error("cannot allocate %zu bytes for %s: %s; choose a smaller --mode or --pitch",
				image_size(&buffer), base->name, strerror(errno));
			unmap_buffers(base);
			return false;
		}
		base->buffers[base->buffer_count++] = buffer;
	}
	return true;
}

static void change_mode(struct loop_timer *timer)
{
	struct headless_scanout *scanout = CONTAINER_OF(timer, struct headless_scanout, mode_timer);
	struct headless *headless = scanout->headless;
	struct scanout *base = &scanout->base, next = *base;
	if (scanout_mode_equal(scanout->wanted, scanout_mode(base)) ||
		!map_buffers(&next, headless->config, scanout->wanted))
		return;
	loop_timer_stop(&scanout->vblank);
	headless->listener->removed(headless->data, base);
	unmap_buffers(base);
	*base = next;
	headless->listener->added(headless->data, base);
	if (headless->suspended)
		headless->listener->paused(headless->data, base, true);
}

static void set_suspended(struct backend *backend, bool suspended)
{
	struct headless *headless = CONTAINER_OF(backend, struct headless, base);
	if (headless->suspended == suspended)
		return;
	headless->suspended = suspended;
	for (int i = 0; i < headless->count; i++) {
		loop_timer_stop(&headless->scanouts[i].vblank);
		headless->listener->paused(headless->data, &headless->scanouts[i].base, suspended);
	}
}

static void release(struct headless *headless)
{
	for (int i = 0; i < headless->count; i++) {
		struct headless_scanout *scanout = &headless->scanouts[i];
		loop_timer_stop(&scanout->vblank);
		loop_timer_stop(&scanout->mode_timer);
		unmap_buffers(&scanout->base);
	}
	free(headless);
}

static void destroy(struct backend *backend)
{
	struct headless *headless = CONTAINER_OF(backend, struct headless, base);
	for (int i = 0; i < headless->count; i++)
		headless->listener->removed(headless->data, &headless->scanouts[i].base);
	release(headless);
}

static bool add_scanout(struct headless *headless, const struct backend_config *config)
{
	struct headless_scanout *scanout = &headless->scanouts[headless->count++];
	struct scanout *base = &scanout->base;
	scanout->headless = headless;
	scanout->vblank.expired = vblank_expired;
	base->impl = &headless_impl;
	scanout->mode_timer.expired = change_mode;
	base->method = "memory";
	snprintf(base->name, sizeof(base->name), "HEADLESS-%d", headless->count);

	struct image buffer = backend_default_buffer(config);
	scanout->modes[base->mode_count++] = (struct scanout_mode){buffer.width, buffer.height,
		config->refresh ? config->refresh : BACKEND_DEFAULT_REFRESH, true};
	for (size_t i = 0; i < LENGTH(common_modes); i++)
		if (!scanout_mode_equal(common_modes[i], scanout->modes[0]))
			scanout->modes[base->mode_count++] = common_modes[i];
	base->modes = scanout->modes;
	return map_buffers(base, *config, scanout->modes[0]);
}

struct backend *headless_backend_create(struct loop *loop, const struct backend_config *config,
	const struct backend_listener *listener, void *data)
{
	struct headless *headless = calloc(
		1, sizeof(*headless) + (size_t)config->headless_outputs * sizeof(*headless->scanouts));
	if (!headless) {
		log_error("out of memory; free some and try again");
		return NULL;
	}
	headless->base.destroy = destroy;
	headless->base.set_suspended = set_suspended;
	headless->loop = loop;
	headless->listener = listener;
	headless->data = data;
	headless->config = *config;
	while (headless->count < config->headless_outputs) {
		if (!add_scanout(headless, config)) {
			release(headless);
			return NULL;
		}
	}
	for (int i = 0; i < headless->count; i++)
		listener->added(data, &headless->scanouts[i].base);
	return &headless->base;
}
