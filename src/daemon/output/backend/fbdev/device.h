/* One open framebuffer device: its mode, memory and colour map. */
#pragma once

#include <linux/fb.h>

#include "daemon/output/backend/scanout.h"

struct fb_device {
	int fd;
	struct fb_var_screeninfo original, mode;
	struct fb_fix_screeninfo fixed;
	struct wire_format masks; /* the pages' format, if the table has none like it */
	struct image pages[2]; /* their rows may be misaligned */
	int page_count; /* 2 if it pans */
	bool awaits_enter;
	void *mapping;
	size_t mapping_size;
};

/*
 * Finds the mode and maps the memory, or logs the cause and the fix. It must not move afterwards.
 * The text console would adopt a new size or format for good, so those await fb_device_enter().
 */
bool fb_device_init(
	struct fb_device *device, const char *path, const struct backend_config *config);
void fb_device_finish(struct fb_device *device);

/* Sets the mode, which may clear the memory. Returns false with errno set. */
bool fb_device_enter(struct fb_device *device);
/* Puts back the mode that it had when it was opened. */
void fb_device_leave(const struct fb_device *device);

/* These three may block. A failure sets errno. */
void fb_device_flush(const struct fb_device *device);
bool fb_device_pan(const struct fb_device *device, int page);
bool fb_device_wait(const struct fb_device *device);

void fb_device_load_palette(const struct fb_device *device, const struct color_table *palette);
/* Where the driver cannot turn the display off, it blackens the pages and the palette. */
void fb_device_blank(const struct fb_device *device);
/* Also loads the ramps of a DIRECTCOLOR device. */
void fb_device_unblank(const struct fb_device *device);
/* In millihertz. */
uint32_t fb_device_refresh(const struct fb_device *device);
