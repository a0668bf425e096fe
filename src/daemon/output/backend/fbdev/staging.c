#include "daemon/output/backend/fbdev/staging.h"

#include <stdlib.h>
#include <string.h>

bool fb_staging_needed(const struct image *page)
{
	return !page->format->fourcc || (page->pitch | (uintptr_t)page->data) % 4;
}

bool fb_staging_init(struct fb_staging *staging, const struct image *page)
{
	struct image *image = &staging->image;
	*image = *page;
	image->format = page->format->fourcc ? page->format : FORMAT(XRGB8888);
	image->pitch = image_pitch(image->format, image->width);
	image->data = calloc(1, image_size(image));
	staging->row = malloc(image->pitch);
	return image->data && staging->row;
}

void fb_staging_finish(struct fb_staging *staging)
{
	free(staging->image.data);
	free(staging->row);
	*staging = (struct fb_staging){0};
}

void fb_staging_copy(const struct fb_staging *staging, const struct image *page, struct rect area)
{
	const struct image *image = &staging->image;
	struct image from = {NULL, image->pitch, rect_width(area), 1, image->format};
	struct image converted = {staging->row, image->pitch, from.width, 1, page->format};
	bool alike = image->format == page->format;
	for (int32_t y = area.y0; y < area.y1; y++) {
		from.data = image_at(image, area.x0, y);
		if (!alike)
			image_present(&converted, 0, 0, &from, NULL);
		memcpy(image_at(page, area.x0, y), alike ? from.data : converted.data,
			(size_t)from.width * page->format->bits / 8);
	}
}
