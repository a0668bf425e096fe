/*
 * A sprite shows a picture and, for a while after its surface is replaced, the one before it too.
 */
#include <string.h>

#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/kinds/sprite/picture.h"
#include "daemon/scene/time/timeline.h"
#include "daemon/scene/tree/changes.h"
#include "daemon/scene/tree/damage.h"
#include "render/pixel/blend.h"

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

/* The update is what ends it. */
static int64_t fade_tick(struct ticker *ticker, int64_t now)
{
	struct cross_fade *fade = CONTAINER_OF(ticker, struct cross_fade, ticker);
	struct object *object = fade->use.object;
	int64_t elapsed = MIN(now - fade->start, fade->duration);
	uint8_t progress = (uint8_t)((elapsed * 255 + fade->duration / 2) / fade->duration);
	if (progress != fade->progress)
		object_damage_part(object, object->painted);
	fade->progress = progress;
	if (elapsed == fade->duration && !object_is_being_edited(object))
		object_mark(object, DIRTY_PAINT);
	return object_shown(object) ? now : fade->start + fade->duration;
}

/* Hands the picture over to a cross-fade. Without the memory for one, it changes at once. */
static void begin_fade(struct object *object, struct picture *picture)
{
	struct scene *scene = object_scene(object);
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
	ticker_start(object_timeline(object), &fade->ticker);
}

static enum work sprite_prepare(const struct object *object, struct preparing *preparing)
{
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	struct reduction_key key;
	struct reduction *reduction = picture_find_reduction(object, preparing->geometry, &key)
		? reduction_request(surface, key)
		: NULL;
	if (!reduction)
		return WORK_DONE;
	struct fault ignored;
	if (reduction->asset.state == ASSET_PENDING &&
		!hold_add(preparing->hold, &reduction->asset, &ignored))
		asset_work(&reduction->asset, UNLIMITED);
	preparing->prepared = &reduction->asset;
	preparing->repaint = object->impl != &sprite_impl ||
		reduction != picture_reduction(&OBJECT_STATE(const struct sprite, object)->picture);
	return WORK_DONE;
}

static struct shape sprite_update(struct object *object, struct asset *prepared)
{
	struct sprite *sprite = OBJECT_STATE(struct sprite, object);
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	struct picture *picture = &sprite->picture;
	struct cross_fade *fade = sprite->fade;
	if (surface != sprite->use.surface) {
		begin_fade(object, picture);
		surface_use_set(&sprite->use, object, surface);
	} else if (fade && scene_now(object_scene(object)) - fade->start >= fade->duration) {
		end_fade(object);
	}
	picture_update(picture, object, prepared);
	struct shape shape = picture_shape(picture, surface);
	shape.transformed = picture_is_transformed(picture);
	if ((fade = sprite->fade)) {
		struct shape old = picture_shape(&fade->picture, fade->use.surface);
		shape.opaque = fade->alike = shape.opaque && old.opaque &&
			rect_equal(shape.bounds, old.bounds) && picture->blend == BLITD_BLEND_OVER;
		shape.bounds = rect_union(shape.bounds, old.bounds);
	} else if (picture_is_plain(picture)) {
		shape.plain = surface;
		shape.plain_x = picture->crop.x0;
		shape.plain_y = picture->crop.y0;
	}
	return shape;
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

static struct rect sprite_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	const struct sprite *sprite = OBJECT_STATE(const struct sprite, object);
	const struct picture *picture = use == &sprite->use ? &sprite->picture : &sprite->fade->picture;
	return rect_intersect(picture_showing(picture, use->surface, part), object->painted);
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
	.prepare = sprite_prepare,
	.cost = picture_cost,
	.placeless = true,
	.update = sprite_update,
	.paint = sprite_paint,
	.showing = sprite_showing,
	.finish = sprite_finish,
};
