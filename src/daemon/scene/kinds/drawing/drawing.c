/*
 * A drawing replays its batch straight onto what is under it. Under a scale it replays a scaled
 * batch. Where it cannot have one, it is drawn in its own units onto a clear scratch, which is
 * enlarged or reduced.
 */
#include "daemon/scene/kinds/drawing/drawing.h"

#include "daemon/scene/kinds/drawing/retained.h"
#include "daemon/scene/private.h"
#include "render/pixel/blend.h"
#include "render/pixel/kernels.h"

/* Of the scratch. */
#define SIDE 64
/* Under a lesser scale, only the rows or columns that will be sampled are drawn. */
#define SPARSE_SCALE (NUMBER_ONE / 8)

/* Fitting rounds the two scales apart by less than this share. Beyond it, circles are ellipses. */
#define EVEN_SHARE 64

/* The batch at one scale. */
struct scaled {
	struct scale scale;
	struct retained *retained; /* NULL while its text is being set, or if it is past a limit */
	struct text_hold hold;
	struct text_waiter waiter;
};

struct drawing {
	struct retained *original; /* a reference; or NULL */
	struct scaled *scaled; /* or NULL */
	struct retained *retained; /* whichever of the two is attached to the object */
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

static void drop_scaled(struct object *object)
{
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	struct scaled *scaled = drawing->scaled;
	if (!scaled)
		return;
	if (scaled->retained)
		retained_attach(scaled->retained, NULL);
	retained_unref(scaled->retained);
	text_waiter_set(&scaled->waiter, NULL, NULL);
	text_hold_release(&scaled->hold);
	account_free(object->resource.account, scaled, sizeof(*scaled));
	drawing->scaled = NULL;
}

static void drawing_finish(struct object *object)
{
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	drop_scaled(object);
	if (drawing->original)
		retained_attach(drawing->original, NULL);
	retained_unref(drawing->original);
	drawing->original = drawing->retained = NULL;
}

/* Makes the scaled batch once all of its text is ready. */
static void build_scaled(struct object *object)
{
	const struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	struct scaled *scaled = drawing->scaled;
	if (!text_hold_waiting(&scaled->hold))
		scaled->retained = retained_scale(drawing->original, scaled->scale, &scaled->hold);
	struct text_layout *awaited = text_hold_awaited(&scaled->hold);
	text_waiter_set(&scaled->waiter, object, awaited);
	if (awaited) {
		retained_unref(scaled->retained);
		scaled->retained = NULL;
	} else {
		text_hold_release(&scaled->hold);
	}
}

/* The batch at this scale, or NULL. */
static struct retained *follow_scale(struct scene *scene, struct object *object, struct scale scale)
{
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	struct account *account = object->resource.account;
	if (drawing->scaled && !scale_equal(drawing->scaled->scale, scale))
		drop_scaled(object);
	if (!drawing->scaled) {
		struct fault ignored;
		if (suits_scaled_batch(scale))
			drawing->scaled = account_alloc(account, sizeof(struct scaled), &ignored);
		if (!drawing->scaled)
			return NULL;
		*drawing->scaled = (struct scaled){scale, .hold = {.scene = scene, .account = account}};
		build_scaled(object);
	} else if (drawing->scaled->waiter.layout) {
		build_scaled(object);
	}
	return drawing->scaled->retained;
}

void drawing_request_text(struct text_hold *hold, const struct object *object, struct scale scale)
{
	const union slot *value = object_value(object, BLITD_PROPERTY_BATCH);
	if (!value || !retained_has_text(value->batch) || !suits_scaled_batch(scale))
		return;
	const struct drawing *drawing = OBJECT_STATE(const struct drawing, object);
	if (object->kind != BLITD_KIND_DRAWING || drawing->original != value->batch ||
		!drawing->scaled || !scale_equal(drawing->scaled->scale, scale))
		retained_unref(retained_scale(value->batch, scale, hold));
}

static struct shape drawing_update(
	struct scene *scene, struct object *object, const struct geometry *geometry)
{
	struct drawing *drawing = OBJECT_STATE(struct drawing, object);
	const union slot *value = object_value(object, BLITD_PROPERTY_BATCH);
	if (!value || value->batch != drawing->original)
		drawing_finish(object);
	if (!value)
		return (struct shape){0};
	if (!drawing->original)
		drawing->original = retained_ref(value->batch);
	struct retained *scaled = follow_scale(scene, object, geometry->scale);
	/* Even while it is not shown, the original must follow the replacement of its surfaces. */
	if (scaled)
		retained_attach(drawing->original, NULL);
	drawing->retained = scaled ? scaled : drawing->original;
	retained_attach(drawing->retained, object);

	struct scale scale = drawing->scale = scaled ? SCALE_ONE : geometry->scale;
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

int64_t drawing_work(const struct object *object, struct rect clip, struct index_hit *hits)
{
	const struct drawing *drawing = OBJECT_STATE(const struct drawing, object);
	return retained_work(drawing->retained, units_of(clip, drawing->scale), hits);
}

static struct rect drawing_showing(
	const struct object *object, const struct surface_use *use, struct rect part)
{
	struct scale scale = OBJECT_STATE(const struct drawing, object)->scale;
	return rect_intersect(pixels_of(retained_showing(use, part), scale), object->painted);
}

const struct object_impl drawing_impl = {
	.update = drawing_update,
	.paint = drawing_paint,
	.showing = drawing_showing,
	.finish = drawing_finish,
};
