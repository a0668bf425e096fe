#include "daemon/output/backend/fbdev/flipper.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/output/backend/pacer.h"
#include "util/log.h"
#include "util/thread.h"

#define NO_PAGE (-1) /* ends the thread */
#define SHORTEST_REFRESH (2 * MILLISECOND)
#define TRIALS 3

static bool pan_to_first(const struct fb_device *device)
{
	return fb_device_pan(device, 0);
}

/* Many drivers succeed at once. A majority decides, as the scheduler can spoil any one trial. */
static bool takes_a_refresh(
	const struct fb_flipper *flipper, bool (*call)(const struct fb_device *))
{
	int slow = 0;
	if (!call(flipper->device))
		return false;
	for (int i = 0; i < TRIALS; i++) {
		int64_t start = loop_update_now(flipper->loop);
		if (!call(flipper->device))
			return false;
		slow += loop_update_now(flipper->loop) - start >= SHORTEST_REFRESH;
	}
	return slow > TRIALS / 2;
}

static enum fb_vsync find_vsync(const struct fb_flipper *flipper)
{
	if (!takes_a_refresh(flipper, fb_device_wait))
		return FB_VSYNC_NONE;
	return flipper->device->page_count == 2 && takes_a_refresh(flipper, pan_to_first)
		? FB_VSYNC_IN_PAN
		: FB_VSYNC_IOCTL;
}

static void await(sem_t *semaphore)
{
	while (sem_wait(semaphore) < 0 && errno == EINTR)
		continue;
}

static void show(struct fb_flipper *flipper)
{
	const struct fb_device *device = flipper->device;
	fb_device_flush(device);
	flipper->error = device->page_count == 2 && !fb_device_pan(device, flipper->page) ? errno : 0;
	flipper->waited = flipper->vsync == FB_VSYNC_IN_PAN ||
		(flipper->vsync == FB_VSYNC_IOCTL && fb_device_wait(device));
}

static void flip(struct fb_flipper *flipper)
{
	show(flipper);
	eventfd_write(flipper->watch.fd, 1);
	sem_post(&flipper->finished);
}

static void *work(void *data)
{
	struct fb_flipper *flipper = data;
	for (;;) {
		await(&flipper->started);
		if (flipper->page == NO_PAGE)
			return NULL;
		flip(flipper);
	}
}

static void readable(struct loop_watch *watch, uint32_t events)
{
	struct fb_flipper *flipper = CONTAINER_OF(watch, struct fb_flipper, watch);
	if (eventfd_read(watch->fd, &(eventfd_t){0}) < 0)
		return;
	await(&flipper->finished);
	flipper->busy = false;
	/* Should the driver stop waiting, the timer sets the pace again. */
	int64_t now = loop_now(flipper->loop), interval = now - flipper->last_done;
	bool plausible = interval >= refresh_period(fb_device_refresh(flipper->device)) / 2;
	flipper->last_done = now;
	flipper->done(flipper, flipper->error, flipper->waited && plausible);
}

bool fb_flipper_init(struct fb_flipper *flipper, struct loop *loop, const struct fb_device *device,
	void (*done)(struct fb_flipper *flipper, int error, bool vblank))
{
	*flipper = (struct fb_flipper){.done = done,
		.loop = loop,
		.device = device,
		.watch = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), readable}};
	if (flipper->watch.fd < 0)
		return false;
	if (!loop_add(loop, &flipper->watch, EPOLLIN)) {
		close(flipper->watch.fd);
		return false;
	}
	sem_init(&flipper->started, 0, 0);
	sem_init(&flipper->finished, 0, 0);
	flipper->threaded = thread_start(&flipper->thread, work, flipper);
	if (flipper->threaded)
		flipper->vsync = find_vsync(flipper);
	else
		log_warning("cannot start a thread for the framebuffer: %s; it may tear until blitd is "
					"restarted with a higher limit on tasks",
			strerror(errno));
	return true;
}

void fb_flipper_finish(struct fb_flipper *flipper)
{
	fb_flipper_cancel(flipper);
	if (flipper->threaded) {
		fb_flipper_start(flipper, NO_PAGE);
		pthread_join(flipper->thread, NULL);
	}
	sem_destroy(&flipper->started);
	sem_destroy(&flipper->finished);
	loop_remove(flipper->loop, &flipper->watch);
	close(flipper->watch.fd);
}

void fb_flipper_start(struct fb_flipper *flipper, int page)
{
	flipper->page = page;
	flipper->busy = true;
	if (flipper->threaded)
		sem_post(&flipper->started);
	else
		flip(flipper);
}

void fb_flipper_cancel(struct fb_flipper *flipper)
{
	if (!flipper->busy)
		return;
	await(&flipper->finished);
	eventfd_read(flipper->watch.fd, &(eventfd_t){0});
	flipper->busy = false;
}
