/* A sprite is a blit: its picture is stretched over its box, then scaled and turned about its
 * anchor. */
#include "pixel/color.h"
#include "raster/blit.h"
#include "scene/object.h"
#include "util/fixed.h"

/* A blit and its placement, packed. */
struct sprite {
	struct surface_use use;
	uint16_t x0, y0, x1, y1; /* the crop, inside the surface */
	uint8_t blend;
	bool placed : 1; /* it is stretched, scaled or turned */
	bool adorned : 1; /* it is placed, mirrored, keyed or tinted; otherwise the rest is unused */
	unsigned mirror : 2, filter : 1, keying : 2;
	uint32_t key, tint;
	int32_t scale_x, scale_y, angle;
	struct position pivot;
};

_Static_assert(BLITD_MAX_SIDE <= UINT16_MAX, "a crop fits 16 bits");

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

/* `side`, enlarged as `from` is to `to`; `to` and the result are 24.8. It never shrinks to nothing.
 */
static int64_t in_proportion(int32_t side, int32_t from, int64_t to)
{
	int32_t pixels = coord_to_pixel(to);
	return from && pixels ? MAX((int64_t)side * pixels * COORD_ONE / from, COORD_ONE) : 0;
}

static void sprite_measure(const struct object *object, struct scale scale, struct measure *measure)
{
	struct rect crop = crop_of(object);
	int32_t width = rect_width(crop), height = rect_height(crop);
	if (measure->width < 0 && measure->height < 0)
		*measure = (struct measure){number_scale((int64_t)width * COORD_ONE, scale.x),
			number_scale((int64_t)height * COORD_ONE, scale.y)};
	else if (measure->width < 0)
		measure->width = in_proportion(width, height, measure->height);
	else if (measure->height < 0)
		measure->height = in_proportion(height, width, measure->width);
}

/* The blit may point to `placement`. */
static inline struct blit blit_of(const struct object *object, struct placement *placement)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	struct blit blit = {
		.source = &sprite->use.surface->pixels->image,
		.crop = {sprite->x0, sprite->y0, sprite->x1, sprite->y1},
		.blend = sprite->blend,
	};
	if (sprite->adorned) {
		blit.mirror = sprite->mirror;
		blit.filter = sprite->filter;
		blit.keying = sprite->keying;
		blit.key = sprite->key;
		blit.tint = sprite->tint;
		blit.tinted = sprite->tint != UINT32_MAX;
	}
	if (sprite->placed) {
		*placement = (struct placement){
			.x = sprite->pivot.x,
			.y = sprite->pivot.y,
			.across = extent_scaled(-(int64_t)sprite->pivot.x, object->size.width, sprite->scale_x),
			.down = extent_scaled(-(int64_t)sprite->pivot.y, object->size.height, sprite->scale_y),
			.angle = sprite->angle,
		};
		blit.placement = placement;
	}
	return blit;
}

static int32_t scale_of(const struct object *object, enum blitd_property axis)
{
	int64_t scale =
		number_scale(object_word(object, BLITD_PROPERTY_SCALE), object_word(object, axis));
	return (int32_t)MIN(scale, INT32_MAX);
}

static void take_placement(
	struct sprite *sprite, const struct object *object, const struct site *site)
{
	struct size size = site->size;
	sprite->scale_x = scale_of(object, BLITD_PROPERTY_SCALE_X);
	sprite->scale_y = scale_of(object, BLITD_PROPERTY_SCALE_Y);
	sprite->angle = object_word(object, BLITD_PROPERTY_ANGLE) % (360 * NUMBER_ONE);
	sprite->placed = sprite->scale_x != NUMBER_ONE || sprite->scale_y != NUMBER_ONE ||
		sprite->angle || size.width != sprite->x1 - sprite->x0 ||
		size.height != sprite->y1 - sprite->y0;
	if (sprite->placed)
		sprite->pivot = object_anchor(object, size, site->scale);
}

static void take_look(struct sprite *sprite, const struct object *object)
{
	const union value *index = object_value(object, BLITD_PROPERTY_KEY_INDEX);
	const union value *key = index ? index : object_value(object, BLITD_PROPERTY_KEY);
	sprite->keying = index ? BLITD_KEYING_INDEX : BLITD_KEYING_NONE;
	if (key && !index)
		sprite->keying = BLITD_KEYING_COLOR;
	sprite->key = key ? (uint32_t)key->word[0] : 0;
	sprite->tint = color_premultiply((uint32_t)object_word(object, BLITD_PROPERTY_TINT));
	sprite->mirror = (unsigned)object_word(object, BLITD_PROPERTY_MIRROR);
	sprite->filter = (unsigned)object_word(object, BLITD_PROPERTY_FILTER);
	sprite->blend = (uint8_t)object_word(object, BLITD_PROPERTY_BLEND);
	sprite->adorned = sprite->placed || sprite->mirror || key || sprite->tint != UINT32_MAX;
}

static struct shape sprite_update(
	struct scene *scene, struct object *object, const struct site *site)
{
	struct sprite *sprite = OBJECT_STATE(struct sprite, object);
	surface_use_set(&sprite->use, object, surface_of(object));
	struct rect crop = crop_of(object);
	sprite->x0 = (uint16_t)crop.x0;
	sprite->y0 = (uint16_t)crop.y0;
	sprite->x1 = (uint16_t)crop.x1;
	sprite->y1 = (uint16_t)crop.y1;
	if (rect_empty(crop))
		return (struct shape){0};
	take_placement(sprite, object, site);
	take_look(sprite, object);

	const struct rect reach = {-OBJECT_REACH, -OBJECT_REACH, OBJECT_REACH, OBJECT_REACH};
	struct placement placement;
	struct blit blit = blit_of(object, &placement);
	return (struct shape){rect_intersect(blit_bounds(&blit), reach), blit_opaque(&blit)};
}

static void sprite_paint(const struct object *object, const struct painting *painting)
{
	struct placement placement;
	struct blit blit = blit_of(object, &placement);
	blit.opacity = painting->opacity;
	raster_blit(&painting->canvas, &blit);
}

static struct rect sprite_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	struct placement placement;
	struct blit blit = blit_of(object, &placement);
	return rect_intersect(blit_showing(&blit, part), object->painted);
}

static void sprite_finish(struct object *object)
{
	surface_use_set(&OBJECT_STATE(struct sprite, object)->use, object, NULL);
}

const struct object_impl sprite_impl = {
	.measure = sprite_measure,
	.update = sprite_update,
	.paint = sprite_paint,
	.showing = sprite_showing,
	.finish = sprite_finish,
};
