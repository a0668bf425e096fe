/* Workloads, and the contenders that race on them. */
#pragma once

#include <pixman.h>

#include "pixel/image.h"

#define SCREEN_WIDTH 1920
#define SCREEN_HEIGHT 1080

/* One way to do a workload. Each has a screen of its own, and all must leave the same picture. */
struct contender {
	const char *name;
	/* Optional. Returns what `run` and `destroy` get; otherwise they get the screen. */
	void *(*create)(const void *parameters, const struct image *screen);
	void (*run)(void *state);
	void (*destroy)(void *state);
};

struct workload {
	const char *name;
	const void *parameters;
	int runs; /* for each timing */
	const struct contender *contenders[4]; /* blitd first */
};

/* Each ends with a workload that has no name. */
extern const struct workload pixel_workloads[], scene_workloads[];

/* These exit when out of memory. */
void *allocate(size_t size);
struct image image_allocate(int32_t width, int32_t height, const struct wire_format *format);

/* An opaque picture with no flat areas. */
void art_backdrop(const struct image *image);
/* A disc with a solid core and a soft edge. */
void art_disc(const struct image *image);
/* Translucent everywhere, so that no pixel can be skipped or copied. */
void art_veil(const struct image *image);

/* A view of the same memory, which the caller unreferences. */
pixman_image_t *as_pixman(const struct image *image);
