/* Counted storage for an image, charged to a user. */
#pragma once

#include "pixel/image.h"
#include "scene/account.h"

struct pixels {
	struct image image;
	struct account *account;
	uint32_t references;
	bool shared;
};

/*
 * Zeroed pixels with the geometry of `like`, and one reference. Unless `fd` is NULL they are shared
 * memory, and the caller owns the sealed descriptor. Returns NULL with a fault.
 */
struct pixels *pixels_create(
	struct account *account, const struct image *like, int *fd, struct fault *fault);

static inline struct pixels *pixels_ref(struct pixels *pixels)
{
	pixels->references++;
	return pixels;
}

/* Tolerates NULL. */
void pixels_unref(struct pixels *pixels);
