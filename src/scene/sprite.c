#include "scene/object.h"

struct sprite {
	struct surface_use use;
	struct rect crop; /* inside the surface */
	uint8_t blend;
};

static struct surface *surface_of(const struct object *object)
{
	return surface_from(properties_resource(&object->resource.properties, BLITD_PROPERTY_SURFACE));
}

static struct rect crop_of(const struct object *object)
{
	const struct surface *surface = surface_of(object);
	if (!surface)
		return (struct rect){0};
	struct rect crop = rect_intersect(
		object_rect(object, BLITD_PROPERTY_CROP), image_bounds(&surface->pixels->image));
	return rect_empty(crop) ? (struct rect){0} : crop;
}

static struct size sprite_natural_size(const struct object *object)
{
	struct rect crop = crop_of(object);
	return (struct size){rect_width(crop), rect_height(crop)};
}

static struct shape sprite_update(struct object *object, struct size size)
{
	struct sprite *sprite = OBJECT_STATE(struct sprite, object);
	surface_use_set(&sprite->use, object, surface_of(object));
	sprite->crop = crop_of(object);
	sprite->blend = (uint8_t)object_word(object, BLITD_PROPERTY_BLEND);
	if (rect_empty(sprite->crop))
		return (struct shape){0};
	bool opaque = sprite->blend == BLITD_BLEND_COPY ||
		(sprite->blend == BLITD_BLEND_OVER && image_opaque(&sprite->use.surface->pixels->image));
	return (struct shape){{0, 0, MIN(size.width, rect_width(sprite->crop)),
							  MIN(size.height, rect_height(sprite->crop))},
		opaque};
}

static void sprite_paint(const struct object *object, const struct canvas *canvas, uint8_t opacity)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	struct blit blit = {
		.source = &sprite->use.surface->pixels->image,
		.crop = sprite->crop,
		.blend = sprite->blend,
		.opacity = opacity,
	};
	raster_blit(canvas, &blit);
}

static struct rect sprite_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	return rect_intersect(rect_move(part, -sprite->crop.x0, -sprite->crop.y0), object->painted);
}

static void sprite_finish(struct object *object)
{
	surface_use_set(&OBJECT_STATE(struct sprite, object)->use, object, NULL);
}

const struct object_impl sprite_impl = {
	.natural_size = sprite_natural_size,
	.update = sprite_update,
	.paint = sprite_paint,
	.showing = sprite_showing,
	.finish = sprite_finish,
};
