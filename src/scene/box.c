#include "pixel/color.h"
#include "scene/object.h"
#include "util/fixed.h"

struct box {
	struct paint paint;
	int32_t stroke; /* in pixels; 0 fills */
};

static struct shape box_update(struct object *object, struct size size)
{
	struct box *box = OBJECT_STATE(struct box, object);
	box->paint = (struct paint){
		.color = color_premultiply((uint32_t)object_word(object, BLITD_PROPERTY_COLOR)),
		.blend = (uint8_t)object_word(object, BLITD_PROPERTY_BLEND),
	};
	int32_t stroke = object_word(object, BLITD_PROPERTY_STROKE);
	box->stroke = stroke ? MAX(coord_to_pixel(stroke >> 8), 1) : 0;
	bool solid = box->paint.blend == BLITD_BLEND_COPY ||
		(box->paint.blend == BLITD_BLEND_OVER && box->paint.color >> 24 == 255);
	return (struct shape){{0, 0, size.width, size.height}, solid && !box->stroke};
}

static void box_paint(const struct object *object, const struct canvas *canvas, uint8_t opacity)
{
	const struct box *box = OBJECT_STATE(const struct box, object);
	struct paint paint = box->paint;
	paint.color = color_scale(paint.color, opacity);
	struct rect area = {0, 0, object->size.width, object->size.height};
	if (box->stroke)
		raster_frame(canvas, area, box->stroke, &paint);
	else
		raster_fill(canvas, area, &paint);
}

const struct object_impl box_impl = {
	.update = box_update,
	.paint = box_paint,
};
