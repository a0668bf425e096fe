#include "daemon/scene/layout/cost.h"

#include <string.h>

#include "daemon/scene/kinds/drawing/retained.h"
#include "daemon/scene/private.h"

/* Finding, sorting and starting on one object or tile. */
#define OBJECT_COST 128
#define CYCLE_COST 4096
/* Laying one out again, and filing it where it now is. */
#define UPDATE_COST 2048
/* The same with its own animations to sample, and damage of its own. */
#define ANIMATED_COST 12288
/* How much dearer a pixel is when it is converted, or sampled. */
#define CONVERTED 2
#define SAMPLED 4
/* Reducing a picture reads all of it, but few frames need that. */
#define REDUCED_PER_PIXEL 4

#define MAX_SCALE ((int64_t)BLITD_MAX_SIDE * NUMBER_ONE)

struct extreme {
	enum blitd_property id;
	int64_t words[2]; /* the greatest that each of the first two has */
	int64_t least; /* of the first */
	bool moves;
};

static void reach(struct extreme *extreme, const union value *value)
{
	extreme->least = MIN(extreme->least, value->word[0]);
	for (size_t i = 0; i < LENGTH(extreme->words); i++)
		extreme->words[i] = MAX(extreme->words[i], value->word[i]);
}

static void reach_motion(void *data, const struct motion *motion)
{
	struct extreme *extreme = data;
	if (motion->property != extreme->id)
		return;
	extreme->moves = true;
	reach(extreme, &motion->from);
	for (size_t i = 0; i < motion->step_count; i++)
		reach(extreme, &(union value){{motion->steps[i].value}});
	if (motion->steps)
		return;
	reach(extreme, &motion->to);
	/* That is more than it overshoots. */
	for (size_t i = 0; motion->ease == BLITD_EASE_BACK && i < LENGTH(extreme->words); i++)
		extreme->words[i] += MAX((int64_t)motion->to.word[i] - motion->from.word[i], 0) / 8;
}

static struct extreme extreme_of(const struct object *object, enum blitd_property id)
{
	union value value = properties_value(&object->resource.properties, id);
	struct extreme extreme = {id, {value.word[0], value.word[1]}, value.word[0]};
	object_visit_motions(object, reach_motion, &extreme);
	return extreme;
}

static int64_t most(const struct object *object, enum blitd_property id)
{
	return extreme_of(object, id).words[0];
}

static bool moves(const struct object *object, enum blitd_property id)
{
	return extreme_of(object, id).moves;
}

static void note_motion(void *found, const struct motion *motion)
{
	*(bool *)found = true;
}

static bool is_animated(const struct object *object)
{
	bool found = false;
	object_visit_motions(object, note_motion, &found);
	return found;
}

static bool is_always(const struct object *object, enum blitd_property id, int32_t value)
{
	struct extreme extreme = extreme_of(object, id);
	return extreme.least == value && extreme.words[0] == value;
}

static int64_t enlarged(int64_t pixels, int64_t scale)
{
	return CLAMP((pixels * MIN(scale, MAX_SCALE) + NUMBER_ONE - 1) >> 16, 0, OBJECT_REACH);
}

static int64_t side_of(
	const struct object *object, enum blitd_property id, int64_t whole, int64_t scale)
{
	if (!object_value(object, id))
		return whole;
	struct extreme length = extreme_of(object, id);
	/* `whole` and `scale` are the most that they can be, so neither may take anything away. */
	int64_t fraction = MAX(length.words[0], 0), offset = MAX(length.words[1], 0);
	int64_t pixels = (whole * fraction + offset / COORD_ONE * scale) >> 16;
	return CLAMP(pixels + 1, 0, OBJECT_REACH);
}

static struct size picture_size(const struct object *object)
{
	struct surface *surface = object_surface(object, BLITD_PROPERTY_SURFACE);
	if (!surface)
		return (struct size){0};
	struct rect crop = image_bounds(&surface_latest(surface)->pixels->image);
	const union slot *frame = object_value(object, BLITD_PROPERTY_FRAME_SIZE);
	if (!moves(object, BLITD_PROPERTY_CROP))
		crop = surface_crop(surface_latest(surface), object_rect(object, BLITD_PROPERTY_CROP));
	if (rect_empty(crop))
		return (struct size){0};
	if (frame && frame->word[0] <= rect_width(crop) && frame->word[1] <= rect_height(crop))
		return (struct size){frame->word[0], frame->word[1]};
	return (struct size){rect_width(crop), rect_height(crop)};
}

struct envelope cost_envelope_around(const struct scene *scene, const struct object *object)
{
	const struct object *parent = object_wanted_parent(object);
	if (parent)
		return cost_envelope(parent, cost_envelope_around(scene, parent));
	struct parent_box outer_box;
	scene_parent_box_for(scene, object, &outer_box);
	return (struct envelope){
		rect_width(outer_box.area), rect_height(outer_box.area), NUMBER_ONE, true};
}

/* Its own box, with the scale that it is given. */
static struct envelope box_of(const struct object *object, struct envelope outer)
{
	struct envelope box = outer;
	box.shown &= object_word(object, BLITD_PROPERTY_VISIBLE) != 0;
	box.removed |= (object->resource.dirty & DIRTY_REMOVED) != 0;
	box.width = side_of(object, BLITD_PROPERTY_WIDTH, outer.width, outer.scale);
	box.height = side_of(object, BLITD_PROPERTY_HEIGHT, outer.height, outer.scale);
	if (object->resource.kind != BLITD_KIND_SPRITE)
		return box;
	struct size size = picture_size(object);
	bool wide = object_value(object, BLITD_PROPERTY_WIDTH);
	bool tall = object_value(object, BLITD_PROPERTY_HEIGHT);
	if (!wide)
		box.width = tall ? MIN(box.height * size.width / MAX(size.height, 1), OBJECT_REACH)
						 : enlarged(size.width, outer.scale);
	if (!tall)
		box.height = wide ? MIN(box.width * size.height / MAX(size.width, 1), OBJECT_REACH)
						  : enlarged(size.height, outer.scale);
	return box;
}

/* Under a scale, where it lies decides how its children are rounded. */
static bool stirs_children(const struct object *object, bool scaled)
{
	if (object->resource.kind == BLITD_KIND_MODE7)
		return is_animated(object);
	return moves(object, BLITD_PROPERTY_WIDTH) || moves(object, BLITD_PROPERTY_HEIGHT) ||
		(scaled && (moves(object, BLITD_PROPERTY_X) || moves(object, BLITD_PROPERTY_Y)));
}

struct envelope cost_envelope(const struct object *object, struct envelope outer)
{
	struct envelope envelope = box_of(object, outer);
	const union slot *logical = object_value(object, BLITD_PROPERTY_LOGICAL_SIZE);
	if (logical)
		envelope.scale = MAX(envelope.width * NUMBER_ONE / logical->word[0],
			envelope.height * NUMBER_ONE / logical->word[1]);
	if (object->resource.kind == BLITD_KIND_MODE7)
		envelope.scale *= BILLBOARD_SCALE;
	envelope.scale = MIN(envelope.scale, MAX_SCALE);
	envelope.mixes += !is_always(object, BLITD_PROPERTY_OPACITY, NUMBER_ONE);
	envelope.restless |= envelope.shown && stirs_children(object, outer.scaled);
	envelope.scaled |= logical || object->resource.kind == BLITD_KIND_MODE7;
	return envelope;
}

static int64_t sprite_cost(const struct object *sprite, struct envelope box, int64_t screen)
{
	struct size size = picture_size(sprite);
	if (!size.width)
		return 0;
	int64_t scale = most(sprite, BLITD_PROPERTY_SCALE);
	int64_t width = enlarged(enlarged(box.width, scale), most(sprite, BLITD_PROPERTY_SCALE_X));
	int64_t height = enlarged(enlarged(box.height, scale), most(sprite, BLITD_PROPERTY_SCALE_Y));
	bool rotated = !is_always(sprite, BLITD_PROPERTY_ANGLE, 0);
	bool sampled = rotated || !is_always(sprite, BLITD_PROPERTY_SCALE, NUMBER_ONE) ||
		width > size.width + 1 || height > size.height + 1;
	const struct surface *surface = surface_latest(object_surface(sprite, BLITD_PROPERTY_SURFACE));
	bool plain =
		surface->pixels->image.format->bits == 32 && !object_value(sprite, BLITD_PROPERTY_TINT);
	int64_t weight = plain ? 1 : CONVERTED;
	int64_t pictures = object_value(sprite, BLITD_PROPERTY_TRANSITION) ? 2 : 1;
	/* Each row of its bounds is looked at, even where little of it is. */
	int64_t rows = rotated ? MIN(width + height, BLITD_MAX_SIDE) * OBJECT_COST / 8 : 0;
	return (MIN(width * height, screen) * (sampled ? SAMPLED : weight) + rows) * pictures;
}

static int64_t layer_cost(const struct object *layer, int64_t area, int64_t scale)
{
	const union slot *given = object_value(layer, BLITD_PROPERTY_TILE_SIZE);
	struct size tile = picture_size(layer);
	if (object_value(layer, BLITD_PROPERTY_TILES))
		tile = given ? (struct size){given->word[0], given->word[1]} : (struct size){16, 16};
	int64_t tile_area = MAX(enlarged(tile.width, scale) * enlarged(tile.height, scale), 1);
	return area * (scale == NUMBER_ONE ? 1 : CONVERTED) + area / tile_area * OBJECT_COST;
}

static int64_t text_cost(const struct object *label, struct envelope box, int64_t screen)
{
	const union slot *text = object_value(label, BLITD_PROPERTY_TEXT);
	int64_t em = enlarged(most(label, BLITD_PROPERTY_FONT_SIZE) / NUMBER_ONE + 1 +
			2 * most(label, BLITD_PROPERTY_OUTLINE) / NUMBER_ONE,
		box.scale);
	em = MIN(em, BLITD_MAX_SIDE);
	int64_t ink = object_word(label, BLITD_PROPERTY_MARQUEE)
		? box.width * em
		: (int64_t)(text ? strlen(text->string) : 0) * em * em;
	int64_t coats = 1 + !is_always(label, BLITD_PROPERTY_OUTLINE, 0) +
		!is_always(label, BLITD_PROPERTY_SHADOW, 0);
	int64_t backing = 0;
	if (object_value(label, BLITD_PROPERTY_BACKGROUND)) {
		int64_t padding = 2 * enlarged(most(label, BLITD_PROPERTY_PADDING) / NUMBER_ONE, box.scale);
		int64_t width = object_value(label, BLITD_PROPERTY_WIDTH) ? box.width : ink / MAX(em, 1);
		int64_t height = object_value(label, BLITD_PROPERTY_HEIGHT) ? box.height : em;
		backing = (width + padding) * (height + padding);
	}
	return MIN(ink, screen) * coats + MIN(backing, screen);
}

/* A sprite that may be shown smaller keeps a reduced copy, and follows its size even when hidden.
 */
static int64_t reduction_cost(const struct object *sprite, struct envelope box)
{
	static const enum blitd_property sizes[] = {BLITD_PROPERTY_WIDTH, BLITD_PROPERTY_HEIGHT,
		BLITD_PROPERTY_SCALE, BLITD_PROPERTY_SCALE_X, BLITD_PROPERTY_SCALE_Y};
	bool resized = box.scaled;
	for (size_t i = 0; i < LENGTH(sizes); i++)
		resized |= object_value(sprite, sizes[i]) != NULL;
	if (!resized || object_value(sprite, BLITD_PROPERTY_FILTER))
		return 0;
	struct size size = picture_size(sprite);
	return (int64_t)size.width * size.height / REDUCED_PER_PIXEL;
}

static int64_t hidden_cost(const struct object *object, struct envelope box)
{
	const union slot *batch = object_value(object, BLITD_PROPERTY_BATCH);
	if (object->resource.kind == BLITD_KIND_SPRITE)
		return reduction_cost(object, box);
	/* Its shapes are made again for each scale. */
	return batch && box.scaled ? retained_cost(batch->batch, 0, 0, 0) : 0;
}

static int64_t shown_cost(const struct object *object, struct envelope box, int64_t screen)
{
	int64_t area = MIN(box.width * box.height, screen);
	const union slot *batch = object_value(object, BLITD_PROPERTY_BATCH);
	switch (object->resource.kind) {
	case BLITD_KIND_SPRITE:
		return OBJECT_COST + sprite_cost(object, box, screen) + reduction_cost(object, box);
	case BLITD_KIND_TEXT:
		return OBJECT_COST + text_cost(object, box, screen);
	case BLITD_KIND_DRAWING:
		return OBJECT_COST + (batch ? retained_cost(batch->batch, box.scale, area, screen) : 0);
	case BLITD_KIND_LAYER:
		return OBJECT_COST + layer_cost(object, area, box.scale);
	case BLITD_KIND_MODE7:
		return OBJECT_COST + area * SAMPLED;
	case BLITD_KIND_CYCLE:
		return CYCLE_COST;
	case BLITD_KIND_BOX:
	case BLITD_KIND_FADE:
		return OBJECT_COST + area;
	default:
		return OBJECT_COST;
	}
}

int64_t cost_estimate(const struct object *object, struct envelope outer, int64_t screen)
{
	struct envelope box = box_of(object, outer);
	if (box.removed)
		return 0;
	int64_t updating = outer.restless ? UPDATE_COST : 0;
	if (!box.shown)
		return updating + hidden_cost(object, box);
	/* Each translucent ancestor mixes its pixels again. The first is in the margin of the estimate.
	 */
	return (is_animated(object) ? ANIMATED_COST : updating) +
		shown_cost(object, box, screen) * MAX(outer.mixes, 1);
}
