/* Counted storage for an image, charged to a user. */
#pragma once

#include "pixel/image.h"
#include "scene/account.h"

struct pixels {
	struct image image;
	struct account *account;
	struct alpha_map *alpha_map; /* which the image has too, while it is worth using */
	uint32_t references;
	bool shared;
};

/*
 * Zeroed pixels with the geometry of `like`, and one reference. Unless `fd` is NULL they are shared
 * memory, and the caller owns the sealed descriptor. Returns NULL with a fault.
 */
struct pixels *pixels_create(
	struct account *account, const struct image *like, int *fd, struct fault *fault);

/*
 * Keeps track of where they are opaque or empty. After the first call, every write must be noted,
 * so it is not for memory that a client can reach.
 */
void pixels_note_written(struct pixels *pixels, const struct rect *rects, size_t count);

static inline struct pixels *pixels_ref(struct pixels *pixels)
{
	pixels->references++;
	return pixels;
}

/* Tolerates NULL. */
void pixels_unref(struct pixels *pixels);
