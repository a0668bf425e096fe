/* Shows pages from a thread of its own, since panning, flushing and waiting may each block. */
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "daemon/output/backend/fbdev/device.h"

enum fb_vsync {
	FB_VSYNC_NONE,
	FB_VSYNC_IOCTL,
	FB_VSYNC_IN_PAN, /* asking as well would cost a second refresh */
};

struct fb_flipper {
	/* Runs on the loop. `error` is an errno, or 0. */
	void (*done)(struct fb_flipper *flipper, int error, bool vblank);
	struct loop *loop;
	const struct fb_device *device;
	enum fb_vsync vsync;
	bool busy;
	int64_t last_done;
	struct loop_watch watch;
	pthread_t thread;
	bool threaded; /* if none could start, the loop shows pages itself, and waits for no vsync */

	/* The thread has these from `started` to `finished`. */
	sem_t started, finished;
	int page, error;
	bool waited;
};

/* Tries out the device's vsync, which takes up to eight refreshes. Returns false with errno set. */
bool fb_flipper_init(struct fb_flipper *flipper, struct loop *loop, const struct fb_device *device,
	void (*done)(struct fb_flipper *flipper, int error, bool vblank));
void fb_flipper_finish(struct fb_flipper *flipper);

/* One at a time. */
void fb_flipper_start(struct fb_flipper *flipper, int page);
/* Waits until the thread has let go of the device. `done` is not called for that flip. */
void fb_flipper_cancel(struct fb_flipper *flipper);
