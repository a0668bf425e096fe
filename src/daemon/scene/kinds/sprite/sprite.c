/* A sprite shows a picture and, for a while after its surface is replaced, the one before it too.
 */
#include "daemon/scene/kinds/sprite/picture.h"
#include "daemon/scene/time/ticker.h"
#include "render/pixel/blend.h"

#include <string.h>

/* Pixels that a cross-fade mixes at a time. */
#define PATCH 64

struct cross_fade {
	struct ticker ticker;
	struct surface_use use;
	struct picture picture; /* the one that is leaving */
	int64_t start, duration;
	uint8_t progress;
	bool alike; /* both pictures are opaque, with the same bounds */
};

struct sprite {
	struct crop plain; /* if that is all there is to its picture, so that painting reads no more */
	struct surface_use use;
	struct cross_fade *fade;
	struct picture picture;
};

static struct cross_fade *fade_of(const struct object *object)
{
	return OBJECT_STATE(const struct sprite, object)->fade;
}

static struct surface *surface_of(const struct object *object)
{
	return OBJECT_STATE(const struct sprite, object)->use.surface;
}

static void end_fade(struct object *object)
{
	struct cross_fade *fade = fade_of(object);
	if (!fade)
		return;
	ticker_stop(&fade->ticker);
	picture_finish(&fade->picture);
	surface_use_set(&fade->use, object, NULL);
	account_free(object->resource.account, fade, sizeof(*fade));
	OBJECT_STATE(struct sprite, object)->fade = NULL;
	object_release_waits(object);
}

static int64_t fade_tick(struct scene *scene, struct ticker *ticker)
{
	struct cross_fade *fade = CONTAINER_OF(ticker, struct cross_fade, ticker);
	struct object *object = fade->use.object;
	int64_t elapsed = scene_now(scene) - fade->start;
	if (elapsed >= fade->duration) {
		end_fade(object);
		object_update(scene, object);
		return SCENE_NEVER;
	}
	uint8_t progress = (uint8_t)((elapsed * 255 + fade->duration / 2) / fade->duration);
	if (progress != fade->progress)
		object_damage_part(scene, object, object->painted);
	fade->progress = progress;
	return object_shown(object) ? scene_now(scene) : fade->start + fade->duration;
}

/* Hands the picture over to a cross-fade. Without the memory for one, it changes at once. */
static void begin_fade(struct scene *scene, struct object *object, struct picture *picture)
{
	const union slot *transition = object_value(object, BLITD_PROPERTY_TRANSITION);
	struct fault ignored;
	struct cross_fade *fade = NULL;
	if (transition && transition->time > 0 && surface_of(object))
		fade = account_alloc(object->resource.account, sizeof(*fade), &ignored);
	/* Before the last one ends, so that a wait lasts through both. */
	if (fade)
		object_hold_waits(object);
	end_fade(object);
	if (!fade)
		return;
	OBJECT_STATE(struct sprite, object)->fade = fade;
	*fade = (struct cross_fade){
		.ticker.tick = fade_tick,
		.picture = *picture,
		.start = scene_now(scene),
		.duration = MIN(transition->time, INT64_MAX / 256),
	};
	picture->reduced = NULL;
	surface_use_set(&fade->use, object, surface_of(object));
	ticker_start(scene, &fade->ticker);
}

static struct shape sprite_update(
	struct scene *scene, struct object *object, const struct geometry *geometry)
{
	struct sprite *sprite = OBJECT_STATE(struct sprite, object);
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	struct picture *picture = &sprite->picture;
	if (surface != sprite->use.surface) {
		begin_fade(scene, object, picture);
		picture_finish(picture);
		surface_use_set(&sprite->use, object, surface);
	}
	picture_update(picture, object, geometry);
	sprite->plain = picture_is_plain(picture) && !sprite->fade ? picture->crop : (struct crop){0};
	struct shape shape = picture_shape(picture, surface);
	struct cross_fade *fade = fade_of(object);
	if (!fade)
		return shape;
	struct shape old = picture_shape(&fade->picture, fade->use.surface);
	fade->alike = shape.opaque && old.opaque && rect_equal(shape.bounds, old.bounds) &&
		picture->blend == BLITD_BLEND_OVER;
	return (struct shape){rect_union(shape.bounds, old.bounds), fade->alike};
}

static void paint_within_shape(const struct picture *picture, const struct surface *surface,
	struct canvas canvas, uint8_t opacity)
{
	canvas.clip = rect_intersect(canvas.clip, picture_shape(picture, surface).bounds);
	if (!rect_empty(canvas.clip))
		picture_paint(picture, surface, &canvas, opacity);
}

/* Paints each picture over its own copy of what is under them, and mixes the results. */
static void paint_fade_patch(const struct object *object, const struct picture *picture,
	const struct canvas *canvas, uint8_t opacity)
{
	const struct cross_fade *fade = fade_of(object);
	struct rect area = rect_move(canvas->clip, canvas->dx, canvas->dy);
	uint32_t colors[PATCH][PATCH];
	const struct image patch = {(uint8_t *)colors, sizeof(colors[0]), rect_width(area),
		rect_height(area), canvas->image->format};
	blend_image(
		&patch, image_bounds(&patch), canvas->image, area.x0, area.y0, BLITD_BLEND_COPY, 255);
	paint_within_shape(&fade->picture, fade->use.surface,
		(struct canvas){&patch, -canvas->clip.x0, -canvas->clip.y0, canvas->clip}, opacity);
	paint_within_shape(picture, surface_of(object), *canvas, opacity);
	uint8_t remaining[PATCH];
	memset(remaining, 255 - fade->progress, sizeof(remaining));
	for (int32_t y = 0; y < patch.height; y++)
		blend_row(canvas->image, area.x0, area.y0 + y, patch.width, colors[y], remaining,
			BLITD_BLEND_COPY);
}

static void paint_fade(
	const struct object *object, const struct picture *picture, const struct painting *painting)
{
	const struct cross_fade *fade = fade_of(object);
	const struct canvas *canvas = &painting->canvas;
	if (fade->alike && painting->opacity == 255) {
		picture_paint(&fade->picture, fade->use.surface, canvas, 255);
		picture_paint(picture, surface_of(object), canvas, fade->progress);
		return;
	}
	struct canvas part = *canvas;
	for (int32_t y = canvas->clip.y0; y < canvas->clip.y1; y += PATCH) {
		for (int32_t x = canvas->clip.x0; x < canvas->clip.x1; x += PATCH) {
			part.clip = rect_intersect(rect_at(x, y, PATCH, PATCH), canvas->clip);
			paint_fade_patch(object, picture, &part, painting->opacity);
		}
	}
}

static void sprite_paint(const struct object *object, const struct painting *painting)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	if (sprite->fade)
		paint_fade(object, &sprite->picture, painting);
	else
		picture_paint(&sprite->picture, sprite->use.surface, &painting->canvas, painting->opacity);
}

static const struct image *sprite_plain(const struct object *object, int32_t *x, int32_t *y)
{
	struct crop plain = OBJECT_STATE(const struct sprite, object)->plain;
	*x = plain.x0;
	*y = plain.y0;
	return plain.x1 ? &surface_of(object)->pixels->image : NULL;
}

static struct rect sprite_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	const struct picture *picture = use == &sprite->use ? &sprite->picture : &sprite->fade->picture;
	return rect_intersect(picture_changed(picture, use->surface, part), object->painted);
}

static void sprite_finish(struct object *object)
{
	struct sprite *sprite = OBJECT_STATE(struct sprite, object);
	end_fade(object);
	picture_finish(&sprite->picture);
	surface_use_set(&sprite->use, object, NULL);
}

const struct object_impl sprite_impl = {
	.measure = picture_measure,
	.placeless = true,
	.update = sprite_update,
	.paint = sprite_paint,
	.plain = sprite_plain,
	.showing = sprite_showing,
	.finish = sprite_finish,
};
