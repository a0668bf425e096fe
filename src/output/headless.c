/* Displays that exist only in memory, with a simulated vblank. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "output/pacer.h"
#include "output/scanout.h"
#include "util/log.h"

struct headless_scanout {
	struct scanout base;
	struct headless *headless;
	struct loop_timer vblank;
};

struct headless {
	struct backend base;
	struct loop *loop;
	const struct backend_listener *listener;
	void *data;
	bool manual_clock;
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
	if (!headless->manual_clock) {
		int64_t period = refresh_period(base->refresh);
		time += period - time % period;
	}
	loop_timer_start(headless->loop, &scanout->vblank, time);
	return SCANOUT_QUEUED;
}

static const struct scanout_impl headless_impl = {.backend = "headless", .flip = flip};

static void set_suspended(struct backend *backend, bool suspended)
{
	struct headless *headless = CONTAINER_OF(backend, struct headless, base);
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
		for (int j = 0; j < scanout->base.buffer_count; j++)
			munmap(scanout->base.buffers[j].data, image_size(&scanout->base.buffers[j]));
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

/* On failure, `buffer_count` says how many buffers need releasing. */
static bool add_scanout(struct headless *headless, const struct backend_config *config)
{
	struct headless_scanout *scanout = &headless->scanouts[headless->count++];
	struct scanout *base = &scanout->base;
	scanout->headless = headless;
	scanout->vblank.expired = vblank_expired;
	base->impl = &headless_impl;
	base->refresh = config->refresh ? config->refresh : BACKEND_DEFAULT_REFRESH;
	snprintf(base->name, sizeof(base->name), "HEADLESS-%d", headless->count);

	struct image buffer = backend_default_buffer(config);
	while (base->buffer_count < (config->buffer_count == 1 ? 1 : 2)) {
		buffer.data = mmap(
			NULL, image_size(&buffer), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (buffer.data == MAP_FAILED) {
			log_error("cannot allocate %zu bytes for %s: %s; choose a smaller --mode or --pitch",
				image_size(&buffer), base->name, strerror(errno));
			return false;
		}
		base->buffers[base->buffer_count++] = buffer;
	}
	return true;
}

struct backend *headless_backend_create(struct loop *loop, const struct backend_config *config,
	const struct backend_listener *listener, void *data)
{
	if (config->least_pitch % 4 || config->least_pitch > BACKEND_MAX_PITCH) {
		log_error("a pitch of %zu bytes is not possible; give --pitch a multiple of 4, up to %d",
			config->least_pitch, BACKEND_MAX_PITCH);
		return NULL;
	}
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
	headless->manual_clock = config->manual_clock;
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
