/*
 * A drawing replays its batch straight onto what is under it. Under a scale it replays a scaled
 * batch. Where it cannot have one, it is drawn in its own units onto a clear scratch, which is
 * enlarged or reduced.
 */
#include "daemon/scene/kinds/drawing/retained.h"
#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/kinds/text/text_layout.h"
#include "render/pixel/blend.h"
#include "render/pixel/kernels.h"

/* Of the scratch. */
#define SIDE 64
/* Under a lesser scale, only the rows or columns that will be sampled are drawn. */
#define SPARSE_SCALE (NUMBER_ONE / 8)

/* Fitting rounds the two scales apart by less than this share. Beyond it, circles are ellipses. */
#define EVEN_SHARE 64

/* A batch at one scale. */
struct scaled {
	struct asset asset; /* first */
	struct asset *original; /* a reference */
	struct scale scale;
	struct asset *batch; /* NULL while its text is being laid out, or if it is past a limit */
	struct hold text; /* until that is ready */
};

struct drawing {
	struct asset *original; /* a reference; or NULL */
	struct scaled *scaled; /* likewise */
	struct text_waiter waiter;
	struct retained *retained; /* whichever of the two batches is attached to the object */
	struct scale scale; /* of that */
	struct rect box; /* in its units */
};

static bool is_scaled(const struct drawing *drawing)
{
	return !scale_equal(drawing->scale, SCALE_ONE);
}

static bool suits_scaled_batch(struct scale scale)
{
	int32_t least = MIN(scale.x, scale.y);
	return least > 0 && !scale_equal(scale, SCALE_ONE) &&
		MAX(scale.x, scale.y) - least <= least / EVEN_SHARE;
}

static int32_t unit_at(int32_t pixel, int32_t scale)
{
	return rect_saturate(scale_unit(pixel, scale));
}

static int32_t pixel_at(int32_t unit, int32_t scale)
{
	return CLAMP(scale_edge(unit, scale), -OBJECT_REACH, OBJECT_REACH);
}

static struct rect pixels_of(struct rect units, struct scale scale)
{
	return (struct rect){pixel_at(units.x0, scale.x), pixel_at(units.y0, scale.y),
		pixel_at(units.x1, scale.x), pixel_at(units.y1, scale.y)};
}

static struct rect units_of(struct rect pixels, struct scale scale)
{
	return (struct rect){unit_at(pixels.x0, scale.x), unit_at(pixels.y0, scale.y),
		unit_at(pixels.x1 - 1, scale.x) + 1, unit_at(pixels.y1 - 1, scale.y) + 1};
}

static void scaled_destroy(struct asset *asset)
{
	struct scaled *scaled = (struct scaled *)asset;
	asset_unref(scaled->batch);
	asset_unref(scaled->original);
	hold_release(&scaled->text, UNLIMITED);
	account_free(scaled->text.account, scaled, sizeof(*scaled));
}

/* NULL if the user has no memory for it. */
static struct scaled *scaled_create(
	struct account *account, struct asset *original, struct scale scale)
{
	static const struct asset_impl impl = {.destroy = scaled_destroy};
	struct fault ignored;
	struct scaled *scaled = account_alloc(account, sizeof(*scaled), &ignored);
	if (!scaled)
		return NULL;
	*scaled =
		(struct scaled){{&impl, 1, ASSET_READY}, asset_ref(original), scale, .text = {account}};
	scaled->batch = retained_scale(retained_from(original), scale, &scaled->text);
	if (hold_awaited(&scaled->text)) {
		asset_unref(scaled->batch);
		scaled->batch = NULL;
	} else {
		hold_release(&scaled->text, UNLIMITED);
	}
	return scaled;
}

static bool scaled_is(const struct scaled *scaled, const struct asset *original, struct scale scale)
{
	return scaled && scaled->original == original && scale_equal(scaled->scale, scale);
}

/* It can do without a scaled batch, and so cannot fail. */
static enum work drawing_prepare(const struct object *object, struct preparing *preparing)
{
	const union slot *value = object_value(object, BLITD_PROPERTY_BATCH);
	struct scale scale = preparing->geometry->scale;
	if (!value || !suits_scaled_batch(scale))
		return WORK_DONE;
	struct scaled *scaled = (struct scaled *)preparing->prepared;
	if (!scaled) {
		struct scaled *own =
			object->impl == &drawing_impl ? OBJECT_STATE(struct drawing, object)->scaled : NULL;
		bool keeps = scaled_is(own, value->batch, scale) &&
			(!hold_count(&own->text) || hold_awaited(&own->text));
		preparing->repaint = !keeps || hold_count(&own->text);
		if (keeps)
			return WORK_DONE;
		scaled = scaled_create(object->resource.account, value->batch, scale);
		/* The text that has come must not wake it for ever. */
		if (!scaled && own)
			hold_release(&own->text, UNLIMITED);
		if (!scaled)
			return WORK_DONE;
		preparing->prepared = &scaled->asset;
		if (preparing->awaits)
			hold_add_all(preparing->hold, &scaled->text);
	}
	return !scaled->batch || asset_work(scaled->batch, preparing->budget) ? WORK_DONE : WORK_LEFT;
}

static int64_t drawing_cost(const struct object *object, const struct costing *costing)
{
	const union slot *value = object_value(object, BLITD_PROPERTY_BATCH);
	if (!value || (!costing->shown && !costing->scaled))
		return 0;
	const struct retained *retained = retained_from(value->batch);
	/* Even while it is hidden, its shapes are made again for each scale. */
	if (!costing->shown)
		return retained_cost(retained, 0, 0, 0, costing->budget);
	const struct geometry *geometry = costing->geometry;
	int64_t scale = MAX(geometry->scale.x, geometry->scale.y);
	return retained_cost(retained, MIN(scale, (int64_t)BLITD_MAX_SIDE * NUMBER_ONE),
		costing_area(costing, geometry->size.width, geometry->size.height), costing->screen,
		costing->budget);
}

/* Either may be NULL, or what it has already. */
static void take_batches(struct object *object, struct asset *original, struct scaled *scaled)
{
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	struct retained *retained = retained_from(scaled && scaled->batch ? scaled->batch : original);
	/* Even while it is not shown, the original must follow the replacement of its surfaces. */
	if (original && retained != retained_from(original))
		retained_attach(retained_from(original), NULL);
	if (drawing->retained && drawing->retained != retained)
		retained_attach(drawing->retained, NULL);
	if (retained)
		retained_attach(retained, object);
	struct asset *before[] = {drawing->original, (struct asset *)drawing->scaled};
	drawing->original = original ? asset_ref(original) : NULL;
	drawing->scaled = scaled ? (struct scaled *)asset_ref(&scaled->asset) : NULL;
	drawing->retained = retained;
	for (size_t i = 0; i < LENGTH(before); i++)
		asset_unref(before[i]);
}

static void drawing_finish(struct object *object)
{
	take_batches(object, NULL, NULL);
	text_waiter_set(&OBJECT_STATE(struct drawing, object)->waiter, NULL, NULL);
}

/* If all has come since it was prepared, any of it wakes the object at once. */
static struct text_layout *text_awaited(struct scaled *scaled)
{
	if (!scaled || !hold_count(&scaled->text))
		return NULL;
	struct asset *awaited = hold_awaited(&scaled->text);
	return text_layout_from(awaited ? awaited : *(struct asset **)scaled->text.assets.data);
}

static struct shape drawing_update(struct object *object, struct asset *prepared)
{
	const struct geometry *geometry = &object->geometry;
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	const union slot *value = object_value(object, BLITD_PROPERTY_BATCH);
	struct asset *original = value ? value->batch : NULL;
	struct scaled *scaled = prepared ? (struct scaled *)prepared : drawing->scaled;
	if (!scaled_is(scaled, original, geometry->scale))
		scaled = NULL;
	take_batches(object, original, scaled);
	text_waiter_set(&drawing->waiter, object, text_awaited(scaled));
	if (!original)
		return (struct shape){0};

	struct scale scale = drawing->scale = scaled && scaled->batch ? SCALE_ONE : geometry->scale;
	if (scale.x <= 0 || scale.y <= 0)
		return (struct shape){0};
	drawing->box = (struct rect){0, 0, unit_at(geometry->size.width - 1, scale.x) + 1,
		unit_at(geometry->size.height - 1, scale.y) + 1};
	struct shape shape = retained_shape(drawing->retained, drawing->box);
	return (struct shape){pixels_of(shape.bounds, scale), shape.opaque && !is_scaled(drawing),
		.layered = !is_scaled(drawing)};
}

static void paint_scaled_part(const struct drawing *drawing, const struct painting *painting,
	struct rect part, struct image *scratch)
{
	const struct canvas *canvas = &painting->canvas;
	struct scale scale = drawing->scale;
	struct rect units = units_of(part, scale);
	kernels.fill(
		scratch->data, (ptrdiff_t)scratch->pitch, rect_width(units), rect_height(units), 0);
	retained_draw(drawing->retained, &(struct canvas){scratch, -units.x0, -units.y0, units},
		drawing->box, painting->hits);

	int32_t columns[SIDE], width = rect_width(part);
	uint32_t colors[SIDE];
	const struct image row = {(uint8_t *)colors, sizeof(colors), SIDE, 1, scratch->format, NULL};
	for (int32_t x = 0; x < width; x++)
		columns[x] = unit_at(part.x0 + x, scale.x) - units.x0;
	for (int32_t y = part.y0; y < part.y1; y++) {
		const uint32_t *from = (uint32_t *)image_at(scratch, 0, unit_at(y, scale.y) - units.y0);
		for (int32_t x = 0; x < width; x++)
			colors[x] = from[columns[x]];
		blend_image(canvas->image, rect_at(part.x0 + canvas->dx, y + canvas->dy, width, 1), &row, 0,
			0, BLITD_BLEND_OVER, painting->opacity);
	}
}

/* How many pixels along an axis are sure to show no more units than the scratch holds. */
static int32_t step_for(int32_t scale)
{
	return scale < SPARSE_SCALE ? 1 : SIDE * MIN(scale, NUMBER_ONE) / NUMBER_ONE;
}

static void paint_scaled(const struct drawing *drawing, const struct painting *painting)
{
	_Alignas(64) uint32_t colors[SIDE * SIDE];
	struct image scratch = {
		(uint8_t *)colors, SIDE * sizeof(*colors), SIDE, SIDE, FORMAT(ARGB8888), NULL};
	struct rect clip = painting->canvas.clip;
	int32_t width = step_for(drawing->scale.x), height = step_for(drawing->scale.y);
	for (int32_t y = clip.y0; y < clip.y1; y += height)
		for (int32_t x = clip.x0; x < clip.x1; x += width)
			paint_scaled_part(
				drawing, painting, rect_intersect(rect_at(x, y, width, height), clip), &scratch);
}

static void drawing_paint(const struct object *object, const struct painting *painting)
{
	const struct drawing *drawing = OBJECT_STATE(const struct drawing, object);
	if (is_scaled(drawing))
		paint_scaled(drawing, painting);
	else
		retained_draw(drawing->retained, &painting->canvas, drawing->box, painting->hits);
}

static int64_t drawing_work(const struct object *object, const struct painting *painting)
{
	const struct drawing *drawing = OBJECT_STATE(const struct drawing, object);
	return retained_work(
		drawing->retained, units_of(painting->canvas.clip, drawing->scale), painting->hits);
}

static struct rect drawing_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	struct scale scale = OBJECT_STATE(const struct drawing, object)->scale;
	return rect_intersect(pixels_of(retained_showing(use, part), scale), object->painted);
}

const struct object_impl drawing_impl = {
	.prepare = drawing_prepare,
	.cost = drawing_cost,
	.update = drawing_update,
	.paint = drawing_paint,
	.work = drawing_work,
	.showing = drawing_showing,
	.finish = drawing_finish,
};
