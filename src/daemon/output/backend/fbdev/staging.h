/* Ordinary memory that stands in for a page with an unnamed format or misaligned rows. */
#pragma once

#include "render/pixel/image.h"

struct fb_staging {
	struct image image; /* XRGB8888, unless the page's format has a name */
	uint8_t *row; /* aligned, for one converted row */
};

bool fb_staging_needed(const struct image *page);

/* Returns false without memory. Zeroed or failed, it may be finished. */
bool fb_staging_init(struct fb_staging *staging, const struct image *page);
void fb_staging_finish(struct fb_staging *staging);

void fb_staging_copy(const struct fb_staging *staging, const struct image *page, struct rect area);
