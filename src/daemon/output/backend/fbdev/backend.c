/* Drives the first usable framebuffer device, and follows udev as devices come and go. */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "daemon/output/backend/fbdev/flipper.h"
#include "daemon/output/backend/fbdev/staging.h"
#include "util/fixed.h"
#include "util/hotplug.h"
#include "util/log.h"

#define RETRY_TIME SECOND
#define MEMORY_RETRY_TIME (2 * SECOND)

struct fbdev {
	struct backend base;
	struct loop *loop;
	struct backend_config config;
	const struct backend_listener *listener;
	void *data;
	struct hotplug hotplug;
	struct loop_timer rescan; /* runs while there is no memory to drive a device with */
	bool suspended, present, handed_over;

	/* While `present`. */
	dev_t number;
	struct fb_device device;
	struct fb_flipper flipper;
	struct fb_staging staging;
	struct scanout scanout;
	struct scanout_mode mode;
	struct loop_timer retry; /* runs while the device refuses its mode, or to pan */
	struct color_table palette; /* as last loaded */
	bool lit; /* it has been unblanked, and has the palette */
};

static void follow_palette(struct fbdev *fbdev, const struct color_table *palette)
{
	if (fbdev->lit && memcmp(fbdev->palette.colors, palette->colors, sizeof(palette->colors)) == 0)
		return;
	fbdev->palette = *palette;
	fb_device_load_palette(&fbdev->device, palette);
}

static enum scanout_result flip(
	struct scanout *scanout, int buffer, const struct rect *changed, size_t count)
{
	struct fbdev *fbdev = CONTAINER_OF(scanout, struct fbdev, scanout);
	const struct image *image = &scanout->buffers[buffer];
	for (size_t i = 0; fbdev->staging.image.data && i < MAX(count, 1); i++)
		fb_staging_copy(
			&fbdev->staging, &fbdev->device.pages[0], count ? changed[i] : image_bounds(image));
	if (!fbdev->lit)
		fb_device_unblank(&fbdev->device);
	if (format_indexed(image->format))
		follow_palette(fbdev, image->palette);
	fbdev->lit = true;
	fb_flipper_start(&fbdev->flipper, buffer);
	return SCANOUT_QUEUED;
}

static void stop_flipping(struct fbdev *fbdev)
{
	fb_flipper_cancel(&fbdev->flipper);
	fbdev->lit = false;
}

static void power_off(struct scanout *scanout)
{
	struct fbdev *fbdev = CONTAINER_OF(scanout, struct fbdev, scanout);
	stop_flipping(fbdev);
	if (!fbdev->suspended)
		fb_device_blank(&fbdev->device);
}

static const struct scanout_impl fbdev_impl = {
	.backend = "fbdev", .flip = flip, .power_off = power_off};

static void close_device(struct fbdev *fbdev)
{
	if (!fbdev->suspended && !fbdev->handed_over)
		fb_device_leave(&fbdev->device);
	fb_device_finish(&fbdev->device);
	fb_staging_finish(&fbdev->staging);
}

static void remove_display(struct fbdev *fbdev)
{
	if (!fbdev->present)
		return;
	fbdev->present = false;
	loop_timer_stop(&fbdev->retry);
	fbdev->listener->removed(fbdev->data, &fbdev->scanout);
	fb_flipper_finish(&fbdev->flipper);
	close_device(fbdev);
}

/* The framebuffer of a DRM card, for one, refuses to pan while that card has a master. */
static void try_later(struct fbdev *fbdev, int error)
{
	if (error == ENODEV)
		remove_display(fbdev);
	else
		loop_timer_start(fbdev->loop, &fbdev->retry, loop_now(fbdev->loop) + RETRY_TIME);
}

static void pause_display(struct fbdev *fbdev)
{
	loop_timer_stop(&fbdev->retry);
	stop_flipping(fbdev);
	fbdev->listener->paused(fbdev->data, &fbdev->scanout, true);
}

/* Returns 0, or why the device refused. */
static int try_to_resume(struct fbdev *fbdev)
{
	int error = fb_device_enter(&fbdev->device) ? 0 : errno;
	if (error)
		try_later(fbdev, error);
	else
		fbdev->listener->paused(fbdev->data, &fbdev->scanout, false);
	return error;
}

static void resume(struct fbdev *fbdev)
{
	int error = try_to_resume(fbdev);
	if (error && error != ENODEV)
		log_warning("%s does not take its mode back: %s; stop what else uses it",
			fbdev->scanout.name, strerror(error));
}

static void reclaim(struct backend *base)
{
	struct fbdev *fbdev = CONTAINER_OF(base, struct fbdev, base);
	if (fbdev->present && !fbdev->suspended) {
		pause_display(fbdev);
		resume(fbdev);
	}
}

static void retry_expired(struct loop_timer *timer)
{
	try_to_resume(CONTAINER_OF(timer, struct fbdev, retry));
}

static void flip_done(struct fb_flipper *flipper, int error, bool vblank)
{
	struct fbdev *fbdev = CONTAINER_OF(flipper, struct fbdev, flipper);
	if (!error) {
		fbdev->listener->flipped(fbdev->data, &fbdev->scanout, loop_now(fbdev->loop), vblank);
		return;
	}
	log_warning("%s refuses to pan: %s; stop what else uses it, or give --buffers 1",
		fbdev->scanout.name, strerror(error));
	pause_display(fbdev);
	try_later(fbdev, error);
}

static const char *method_of(const struct fbdev *fbdev)
{
	bool vsync = fbdev->flipper.vsync != FB_VSYNC_NONE;
	if (fbdev->staging.image.data)
		return vsync ? "copy, vsync" : "copy, timer";
	if (fbdev->device.page_count == 2)
		return vsync ? "pan, vsync" : "pan, timer";
	return vsync ? "write, vsync" : "write, timer";
}

static void rescan_later(struct fbdev *fbdev)
{
	loop_timer_start(fbdev->loop, &fbdev->rescan, loop_now(fbdev->loop) + MEMORY_RETRY_TIME);
}

/* Returns false if the device will never do. */
static bool add_display(struct fbdev *fbdev, const char *path, dev_t number)
{
	struct fb_device *device = &fbdev->device;
	if (!fb_device_init(device, path, &fbdev->config))
		return false;
	bool staged = fb_staging_needed(&device->pages[0]);
	if (staged)
		device->page_count = 1;
	if ((staged && !fb_staging_init(&fbdev->staging, &device->pages[0])) ||
		!fb_flipper_init(&fbdev->flipper, fbdev->loop, device, flip_done)) {
		log_error("cannot drive %s: %s; check the limits on memory and open files", path,
			strerror(errno));
		close_device(fbdev);
		rescan_later(fbdev);
		return true;
	}
	struct image first = staged ? fbdev->staging.image : device->pages[0];
	fbdev->mode = (struct scanout_mode){first.width, first.height, fb_device_refresh(device), true};
	fbdev->scanout = (struct scanout){
		.impl = &fbdev_impl,
		.buffers = {first, device->pages[1]},
		.buffer_count = device->page_count,
		.refresh = fbdev->mode.refresh,
		.method = method_of(fbdev),
		.modes = &fbdev->mode,
		.mode_count = 1,
	};
	snprintf(fbdev->scanout.name, sizeof(fbdev->scanout.name), "FB-%u", minor(number));
	fbdev->number = number;
	fbdev->present = true;
	fbdev->lit = false;
	if (!fbdev->listener->added(fbdev->data, &fbdev->scanout)) {
		remove_display(fbdev);
		rescan_later(fbdev);
	} else if (device->awaits_enter) {
		reclaim(&fbdev->base);
	}
	return true;
}

static bool belongs_to_card(dev_t number)
{
	char path[64];
	snprintf(path, sizeof(path), "/sys/class/graphics/fb%u/device/drm", minor(number));
	return access(path, F_OK) == 0;
}

/* Returns false if there are devices but none will do. The log then says why. */
static bool scan(struct fbdev *fbdev)
{
	const char *named = fbdev->config.device;
	glob_t found;
	if (fbdev->present || fbdev->suspended ||
		glob(named ? named : "/dev/fb[0-9]*", 0, NULL, &found) != 0)
		return true;
	bool refused = false;
	for (size_t i = 0; i < found.gl_pathc && !fbdev->present; i++) {
		struct stat node;
		if (stat(found.gl_pathv[i], &node) == 0 &&
			!(fbdev->config.fallback && belongs_to_card(node.st_rdev)))
			refused = !add_display(fbdev, found.gl_pathv[i], node.st_rdev);
	}
	globfree(&found);
	return !refused;
}

static void rescan_expired(struct loop_timer *timer)
{
	scan(CONTAINER_OF(timer, struct fbdev, rescan));
}

static void device_changed(struct hotplug *hotplug, struct udev_device *device, bool removed)
{
	struct fbdev *fbdev = CONTAINER_OF(hotplug, struct fbdev, hotplug);
	if (removed && udev_device_get_devnum(device) == fbdev->number)
		remove_display(fbdev);
	scan(fbdev);
}

static void set_suspended(struct backend *base, bool suspended)
{
	struct fbdev *fbdev = CONTAINER_OF(base, struct fbdev, base);
	if (suspended == fbdev->suspended)
		return;
	fbdev->suspended = suspended;
	if (fbdev->present && suspended) {
		pause_display(fbdev);
		fb_device_leave(&fbdev->device);
	} else if (fbdev->present) {
		resume(fbdev);
	}
	scan(fbdev);
}

static void hand_over(struct backend *base)
{
	CONTAINER_OF(base, struct fbdev, base)->handed_over = true;
}

static void destroy(struct backend *base)
{
	struct fbdev *fbdev = CONTAINER_OF(base, struct fbdev, base);
	remove_display(fbdev);
	loop_timer_stop(&fbdev->rescan);
	hotplug_finish(&fbdev->hotplug);
	free(fbdev);
}

struct backend *fbdev_backend_create(struct loop *loop, const struct backend_config *config,
	const struct backend_listener *listener, void *data)
{
	struct fbdev *fbdev = malloc(sizeof(*fbdev));
	if (!fbdev) {
		log_error("out of memory; free some and start blitd again");
		return NULL;
	}
	*fbdev = (struct fbdev){
		.base = {.destroy = destroy,
			.hand_over = hand_over,
			.set_suspended = set_suspended,
			.reclaim = reclaim},
		.loop = loop,
		.config = *config,
		.listener = listener,
		.data = data,
		.rescan.expired = rescan_expired,
		.retry.expired = retry_expired,
	};
	if (!hotplug_init(&fbdev->hotplug, loop, "graphics", device_changed))
		log_warning("cannot listen to udev, so later displays go unnoticed; allow netlink sockets");
	if (!scan(fbdev) && !config->fallback) {
		destroy(&fbdev->base);
		return NULL;
	}
	if (!fbdev->present && !config->fallback && !loop_timer_running(&fbdev->rescan))
		log_info("no %s yet; waiting for it", config->device ? config->device : "framebuffer");
	return &fbdev->base;
}
