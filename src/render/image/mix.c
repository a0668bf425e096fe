#include "render/image/mix.h"

#include "render/pixel/blend.h"
#include "render/pixel/kernels.h"

struct canvas mix_begin(const struct canvas *under, uint32_t *room, struct image *copy)
{
	struct rect clip = under->clip;
	int32_t width = rect_width(clip), height = rect_height(clip);
	*copy =
		(struct image){(uint8_t *)room, (size_t)width * 4, width, height, FORMAT(XRGB8888), NULL};
	kernels.copy(copy->data, (ptrdiff_t)copy->pitch,
		image_at(under->image, clip.x0 + under->dx, clip.y0 + under->dy),
		(ptrdiff_t)under->image->pitch, width, height);
	return (struct canvas){copy, -clip.x0, -clip.y0, clip};
}

void mix_end(const struct canvas *under, const struct image *copy, uint8_t opacity)
{
	blend_image(under->image, rect_move(under->clip, under->dx, under->dy), copy, 0, 0,
		BLITD_BLEND_OVER, opacity);
}
