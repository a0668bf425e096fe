#include "daemon/scene/kinds/sprite/picture.h"

#include <assert.h>

#include "daemon/scene/layout/locate.h"
#include "daemon/scene/tree/offscreen.h"
#include "render/pixel/color.h"

/* Reducing a picture reads all of it, but few frames need that. */
#define PIXELS_REDUCED_PER_COST 4

_Static_assert(BLITD_MAX_SIDE <= UINT16_MAX, "a crop fits 16 bits");

static struct rect frame_of(struct rect sheet, struct size size, int32_t frame)
{
	int32_t columns = rect_width(sheet) / size.width;
	int32_t count = columns * (rect_height(sheet) / size.height);
	if (!count)
		return sheet;
	frame = (frame % count + count) % count;
	return rect_move(rect_at(sheet.x0, sheet.y0, size.width, size.height),
		frame % columns * size.width, frame / columns * size.height);
}

static struct rect wanted_crop(const struct object *sprite)
{
	const struct surface *surface = object_surface(sprite, BLITD_PROPERTY_SURFACE);
	if (!surface)
		return (struct rect){0};
	struct rect crop = surface_crop(surface, object_rect(sprite, BLITD_PROPERTY_CROP));
	if (rect_empty(crop))
		return (struct rect){0};
	const union slot *size = object_value(sprite, BLITD_PROPERTY_FRAME_SIZE);
	return size ? frame_of(crop, (struct size){size->word[0], size->word[1]},
					  object_word(sprite, BLITD_PROPERTY_FRAME))
				: crop;
}

/* `side`, enlarged as `from` is to `to`, in 24.8 like the result. It never shrinks to nothing. */
static int64_t in_proportion(int32_t side, int32_t from, int64_t to)
{
	int32_t pixels = coord_to_pixel(to);
	return from && pixels ? MAX((int64_t)side * pixels * COORD_ONE / from, COORD_ONE) : 0;
}

void picture_measure(const struct object *sprite, struct scale scale, struct measure *measure)
{
	struct rect crop = wanted_crop(sprite);
	int32_t width = rect_width(crop), height = rect_height(crop);
	if (measure->width < 0 && measure->height < 0)
		*measure = (struct measure){number_scale((int64_t)width * COORD_ONE, scale.x),
			number_scale((int64_t)height * COORD_ONE, scale.y)};
	else if (measure->width < 0)
		measure->width = in_proportion(width, height, measure->height);
	else if (measure->height < 0)
		measure->height = in_proportion(height, width, measure->width);
}

static struct rect crop_of(const struct picture *picture)
{
	return (struct rect){picture->crop.x0, picture->crop.y0, picture->crop.x1, picture->crop.y1};
}

static struct size crop_size(const struct picture *picture)
{
	return (struct size){picture->crop.x1 - picture->crop.x0, picture->crop.y1 - picture->crop.y0};
}

static void set_crop(struct picture *picture, struct rect crop)
{
	picture->crop =
		(struct crop){(uint16_t)crop.x0, (uint16_t)crop.y0, (uint16_t)crop.x1, (uint16_t)crop.y1};
}

/* Where the crop lies in the box, before it is scaled and rotated. */
static struct rect content_of(const struct picture *picture)
{
	return fit_content(crop_size(picture), picture->box, picture->fit);
}

static struct placement placement_of(const struct picture *picture, struct rect area)
{
	return (struct placement){
		.x = picture->pivot.x,
		.y = picture->pivot.y,
		.across = extent_scaled(
			(int64_t)area.x0 * COORD_ONE - picture->pivot.x, rect_width(area), picture->scale_x),
		.down = extent_scaled(
			(int64_t)area.y0 * COORD_ONE - picture->pivot.y, rect_height(area), picture->scale_y),
		.angle = picture->angle,
	};
}

/* Has the blit cover an area of the box, which may take `placement`. */
static void place(
	struct blit *blit, const struct picture *picture, struct rect area, struct placement *placement)
{
	if (!picture_is_transformed(picture) && rect_width(area) == rect_width(blit->crop) &&
		rect_height(area) == rect_height(blit->crop)) {
		blit->x = area.x0;
		blit->y = area.y0;
		blit->placement = NULL;
	} else {
		*placement = placement_of(picture, area);
		blit->placement = placement;
	}
}

/* The blit may point to `placement`. */
static inline struct blit blit_of(
	const struct picture *picture, const struct surface *surface, struct placement *placement)
{
	struct blit blit = {
		.source = &surface->pixels->image, .crop = crop_of(picture), .blend = picture->blend};
	if (!picture->adorned)
		return blit;
	blit.mirror = picture->mirror;
	blit.filter = picture->filter;
	blit.tint = picture->tint;
	blit.tinted = picture->tint != UINT32_MAX;
	if (picture_reduction(picture)) {
		blit.source = &picture->reduced->pixels->image;
		blit.crop = image_bounds(blit.source);
	} else {
		blit.keying = picture->keying;
		blit.key = picture->key;
	}
	blit.smooth_edges = picture->smooth ? EDGES_ALL : 0;
	if (picture->placed)
		place(&blit, picture, content_of(picture), placement);
	return blit;
}

static size_t parts_of(const struct picture *picture, struct nine_patch_part parts[static 9])
{
	return nine_patch_parts(
		crop_of(picture), picture->cut, picture->box, picture->shown, picture->mirror, parts);
}

/* Only the outer edges are smooth, so that the parts meet without a seam. */
static struct blit blit_of_part(const struct picture *picture, const struct surface *surface,
	const struct nine_patch_part *part, struct placement *placement)
{
	struct blit blit = blit_of(picture, surface, placement);
	blit.crop = part->from;
	blit.smooth_edges &= part->edges;
	place(&blit, picture, part->to, placement);
	return blit;
}

/* One with round corners or a shadow is scaled and rotated with those, from its buffer. */
static int32_t angle_of(const struct object *sprite)
{
	return object_is_dressed(sprite) ? 0 : object_word(sprite, BLITD_PROPERTY_ANGLE);
}

static int32_t scale_of(const struct object *sprite, enum blitd_property axis)
{
	if (object_is_dressed(sprite))
		return NUMBER_ONE;
	int64_t scale =
		number_scale(object_word(sprite, BLITD_PROPERTY_SCALE), object_word(sprite, axis));
	return (int32_t)MIN(scale, INT32_MAX);
}

static void take_placement(
	struct picture *picture, const struct object *sprite, const struct geometry *geometry)
{
	picture->box = geometry->size;
	picture->scale_x = scale_of(sprite, BLITD_PROPERTY_SCALE_X);
	picture->scale_y = scale_of(sprite, BLITD_PROPERTY_SCALE_Y);
	picture->angle = angle_of(sprite) % (360 * NUMBER_ONE);
	struct size size = crop_size(picture);
	picture->sliced = size.width && object_value(sprite, BLITD_PROPERTY_SLICE);
	picture->placed = picture->sliced || picture_is_transformed(picture) ||
		geometry->size.width != size.width || geometry->size.height != size.height;
	if (!picture->placed)
		return;
	picture->pivot = object_anchor(sprite, geometry->size, geometry->scale);
	picture->fit = (unsigned)object_word(sprite, BLITD_PROPERTY_FIT);
	if (picture->sliced) {
		picture->fit = BLITD_FIT_STRETCH;
		nine_patch_measure(sprite, geometry, crop_of(picture), &picture->cut, &picture->shown);
	}
	/* No clip can cut a slanted edge, so what would spill over is cropped off instead. */
	if (picture->fit == BLITD_FIT_COVER && picture->angle % (90 * NUMBER_ONE)) {
		set_crop(picture,
			rect_move(fit_content(geometry->size, size, BLITD_FIT_CONTAIN), picture->crop.x0,
				picture->crop.y0));
		picture->fit = BLITD_FIT_STRETCH;
	}
}

static void take_look(struct picture *picture, const struct object *sprite)
{
	picture->keying = object_keying(sprite, &picture->key);
	picture->tint = color_premultiply((uint32_t)object_word(sprite, BLITD_PROPERTY_TINT));
	picture->mirror = (unsigned)object_word(sprite, BLITD_PROPERTY_MIRROR);
	picture->filter = (unsigned)object_word(sprite, BLITD_PROPERTY_FILTER);
	picture->blend = (uint8_t)object_word(sprite, BLITD_PROPERTY_BLEND);
	picture->adorned =
		picture->placed || picture->mirror || picture->keying || picture->tint != UINT32_MAX;
}

/*
 * Under a scale or an angle, which are often animated, it goes by halves so as to be made seldom.
 */
static int32_t reduced_side(int32_t side, int64_t shown, bool exact)
{
	shown = MAX(shown, 1);
	if (exact)
		return (int32_t)MIN(side, shown);
	while (side > 1 && (side + 1) / 2 >= shown)
		side = (side + 1) / 2;
	return side;
}

/* Chooses a filter, and returns the size that the crop should be reduced to first. */
static struct size choose_sampling(struct picture *picture, const struct object *sprite)
{
	struct size size = crop_size(picture);
	picture->smooth = false;
	if (!picture->placed || !size.width || object_value(sprite, BLITD_PROPERTY_FILTER))
		return size;
	picture->smooth = picture->angle % (90 * NUMBER_ONE);
	if (picture->smooth || picture->sliced)
		picture->filter = BLITD_FILTER_BILINEAR;
	if (picture->sliced)
		return size;
	struct rect content = content_of(picture);
	int64_t width = number_scale(rect_width(content), picture->scale_x);
	int64_t height = number_scale(rect_height(content), picture->scale_y);
	bool sized =
		object_value(sprite, BLITD_PROPERTY_WIDTH) || object_value(sprite, BLITD_PROPERTY_HEIGHT);
	bool uneven = rect_width(content) % size.width || rect_height(content) % size.height;
	if (width < size.width || height < size.height || (sized && uneven))
		picture->filter = BLITD_FILTER_BILINEAR;
	return (struct size){reduced_side(size.width, width, !picture_is_transformed(picture)),
		reduced_side(size.height, height, !picture_is_transformed(picture))};
}

/* Fills in all but `reduced`, and returns whether there should be one. */
static bool describe(struct picture *picture, const struct object *sprite,
	const struct geometry *geometry, struct reduction_key *key)
{
	set_crop(picture, wanted_crop(sprite));
	take_placement(picture, sprite, geometry);
	take_look(picture, sprite);
	struct size size = choose_sampling(picture, sprite), whole = crop_size(picture);
	*key = (struct reduction_key){
		crop_of(picture), size.width, size.height, picture->keying, picture->key};
	return size.width != whole.width || size.height != whole.height;
}

static bool may_be_reduced(const struct object *sprite, bool scaled)
{
	static const enum blitd_property sizes[] = {BLITD_PROPERTY_WIDTH, BLITD_PROPERTY_HEIGHT,
		BLITD_PROPERTY_SCALE, BLITD_PROPERTY_SCALE_X, BLITD_PROPERTY_SCALE_Y};
	for (size_t i = 0; i < LENGTH(sizes); i++)
		scaled |= properties_has(&sprite->resource.properties, sizes[i]);
	return scaled && !object_value(sprite, BLITD_PROPERTY_FILTER) &&
		!object_value(sprite, BLITD_PROPERTY_SLICE);
}

bool picture_find_reduction(
	const struct object *sprite, const struct geometry *geometry, struct reduction_key *key)
{
	return may_be_reduced(sprite, !scale_equal(geometry->scale, SCALE_ONE)) &&
		describe(&(struct picture){0}, sprite, geometry, key);
}

/* Without the memory for a reduction it is sampled as it is, and only looks rougher. */
void picture_update(struct picture *picture, const struct object *sprite, struct asset *prepared)
{
	struct reduction *before = picture_reduction(picture);
	struct reduction *reduced = prepared ? reduction_from(prepared) : before;
	struct reduction_key key;
	bool suits = describe(picture, sprite, &sprite->geometry, &key) &&
		reduction_is(reduced, object_surface(sprite, BLITD_PROPERTY_SURFACE), &key);
	assert(!suits || reduced->asset.state == ASSET_READY);
	if (suits)
		asset_ref(&reduced->asset);
	if (before)
		asset_unref(&before->asset);
	if (!picture->sliced)
		picture->reduced = suits ? reduced : NULL;
}

void picture_finish(struct picture *picture)
{
	if (picture_reduction(picture))
		asset_unref(&picture->reduced->asset);
	picture->reduced = NULL;
}

static int64_t enlarged(int32_t side, int32_t scale)
{
	return MIN(number_scale(side, scale), OBJECT_REACH);
}

int64_t picture_cost(const struct object *sprite, const struct costing *costing)
{
	struct rect crop = wanted_crop(sprite);
	/* A reduced copy follows its size even while it is hidden. */
	int64_t reducing =
		may_be_reduced(sprite, costing->scaled) ? rect_area(crop) / PIXELS_REDUCED_PER_COST : 0;
	if (!costing->shown || rect_empty(crop))
		return reducing;
	struct size box = costing->geometry->size;
	int64_t width = enlarged(box.width, scale_of(sprite, BLITD_PROPERTY_SCALE_X));
	int64_t height = enlarged(box.height, scale_of(sprite, BLITD_PROPERTY_SCALE_Y));
	bool rotated = angle_of(sprite);
	bool sliced = object_value(sprite, BLITD_PROPERTY_SLICE);
	bool sampled = rotated || sliced || object_word(sprite, BLITD_PROPERTY_SCALE) != NUMBER_ONE ||
		width > rect_width(crop) || height > rect_height(crop);
	bool plain = object_surface(sprite, BLITD_PROPERTY_SURFACE)->pixels->image.format->bits == 32 &&
		!object_value(sprite, BLITD_PROPERTY_TINT);
	int64_t weight = sampled ? SAMPLED_COST : plain ? 1 : CONVERTED_COST;
	/* Each row of its bounds is looked at, even where little of it is. */
	int64_t rows = rotated ? MIN(width + height, BLITD_MAX_SIDE) * OBJECT_COST / 8 : 0;
	int64_t parts = sliced ? 8 * OBJECT_COST : 0;
	int64_t pictures = object_value(sprite, BLITD_PROPERTY_TRANSITION) ? 2 : 1;
	return (costing_area(costing, width, height) * weight + rows + parts) * pictures + reducing;
}

struct shape picture_shape(const struct picture *picture, const struct surface *surface)
{
	if (rect_empty(crop_of(picture)))
		return (struct shape){0};
	struct placement placement;
	struct blit blit = blit_of(picture, surface, &placement);
	struct shape shape = {blit_bounds(&blit), blit_opaque(&blit)};
	if (picture->placed) {
		placement =
			placement_of(picture, (struct rect){0, 0, picture->box.width, picture->box.height});
		struct rect box = placement_smooth_bounds(&placement, blit.smooth_edges);
		shape.bounds = rect_intersect(rect_intersect(shape.bounds, box),
			(struct rect){-OBJECT_REACH, -OBJECT_REACH, OBJECT_REACH, OBJECT_REACH});
	}
	return shape;
}

static void paint_sliced(const struct picture *picture, const struct surface *surface,
	const struct canvas *canvas, uint8_t opacity)
{
	struct nine_patch_part parts[9];
	for (size_t i = 0, count = parts_of(picture, parts); i < count; i++) {
		struct placement placement;
		struct blit blit = blit_of_part(picture, surface, &parts[i], &placement);
		blit.opacity = opacity;
		raster_blit(canvas, &blit);
	}
}

static struct rect showing_sliced(
	const struct picture *picture, const struct surface *surface, struct rect changed)
{
	struct nine_patch_part parts[9];
	struct rect showing = {0};
	for (size_t i = 0, count = parts_of(picture, parts); i < count; i++) {
		struct placement placement;
		struct blit blit = blit_of_part(picture, surface, &parts[i], &placement);
		showing = rect_union(showing, blit_showing(&blit, changed));
	}
	return showing;
}

void picture_paint(const struct picture *picture, const struct surface *surface,
	const struct canvas *canvas, uint8_t opacity)
{
	if (picture->sliced) {
		paint_sliced(picture, surface, canvas, opacity);
		return;
	}
	struct placement placement;
	struct blit blit = blit_of(picture, surface, &placement);
	blit.opacity = opacity;
	raster_blit(canvas, &blit);
}

struct rect picture_showing(
	const struct picture *picture, const struct surface *surface, struct rect part)
{
	if (picture->sliced)
		return showing_sliced(picture, surface, part);
	part = picture->reduced ? reduction_map(picture->reduced, part)
							: rect_intersect(part, crop_of(picture));
	if (rect_empty(part))
		return (struct rect){0};
	struct placement placement;
	struct blit blit = blit_of(picture, surface, &placement);
	return blit_showing(&blit, part);
}
