#include "daemon/scene/paint/trace.h"

#include "render/pixel/color.h"
#include "render/pixel/kernels.h"

/* In pixels, for painting a patch however small. */
#define PATCH_COST 64

bool paint_item_init(
	struct paint_item *item, const struct object *object, const struct context *own)
{
	bool whole = object_transform(object);
	*item = (struct paint_item){
		.object = object,
		.type = whole ? PAINT_TRANSFORMED : PAINT_OBJECT,
		.clip = whole ? own->clip
					  : rect_intersect(rect_move(object->painted, own->x, own->y), own->clip),
		.x = own->x,
		.y = own->y,
		.opacity = object_paint_opacity(object),
		.mixed = number_to_alpha(own->opacity),
	};
	return !rect_empty(item->clip) && item->opacity && item->mixed;
}

/* Each channel of the ground is 0 or 255, so the bits that differ are the distance from it. */
static uint8_t distance(uint32_t color, uint32_t ground)
{
	uint8_t red = (uint8_t)((color ^ ground) >> 16), green = (uint8_t)((color ^ ground) >> 8);
	return MAX(MAX(red, green), (uint8_t)(color ^ ground));
}

int64_t paint_item_trace(const struct scene *scene, const struct paint_item *item,
	struct rect patch, uint8_t least, bool *changed)
{
	static const uint32_t grounds[] = {COLOR_ALPHA, UINT32_MAX};
	_Alignas(64) uint32_t colors[TRACE_SIDE * TRACE_SIDE];
	int32_t width = rect_width(patch), height = rect_height(patch);
	const struct image image = {
		(uint8_t *)colors, (size_t)width * 4, width, height, FORMAT(XRGB8888), NULL};
	const struct painting painting = {
		.canvas = {&image, item->x - patch.x0, item->y - patch.y0,
			rect_move(patch, -item->x, -item->y)},
		.opacity = item->opacity,
		.hits = scene->hits,
	};
	const struct object_impl *impl = item->object->impl;
	bool whole = item->type == PAINT_TRANSFORMED;
	int64_t work = impl->work && !whole ? impl->work(item->object, &painting) : 0;
	for (size_t pass = 0; pass < LENGTH(grounds); pass++) {
		kernels.fill(image.data, (ptrdiff_t)image.pitch, width, height, grounds[pass]);
		(whole ? object_paint_transformed : impl->paint)(item->object, &painting);
		for (int32_t i = 0; i < width * height; i++)
			changed[i] |= (distance(colors[i], grounds[pass]) * item->mixed + 127) / 255 >= least;
		work += PATCH_COST + rect_area(patch);
	}
	return work;
}
