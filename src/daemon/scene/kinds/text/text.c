#include "daemon/scene/kinds/text/text.h"

#include "daemon/scene/kinds/box.h"
#include "daemon/scene/kinds/text/marquee.h"
#include "daemon/scene/private.h"
#include "render/batch/text.h"
#include "render/pixel/color.h"

/* In pixels, once it is scaled. A marquee has no masks for a shadow from further away. */
#define MAX_SHADOW 512

struct label {
	struct text_layout *shown; /* ready, or NULL; it may be out of date */
	struct text_waiter waiter;
	struct marquee *marquee;
	int32_t padding, shadow; /* in pixels */
	int32_t radius; /* 24.8 */
};

static const char *string_of(const struct object *object, enum blitd_property id)
{
	const union slot *value = object_value(object, id);
	return value ? value->string : "";
}

/* A number property in 24.8 pixels. */
static int64_t scaled(const struct object *object, enum blitd_property id, struct scale scale)
{
	return scale_evenly(object_word(object, id) / (NUMBER_ONE / COORD_ONE), scale);
}

static int32_t padding_of(const struct object *object, struct scale scale)
{
	return coord_to_pixel(
		MIN(scaled(object, BLITD_PROPERTY_PADDING, scale), (int64_t)TEXT_MAX_SIDE * COORD_ONE));
}

static int32_t inside(int64_t side, int32_t padding)
{
	return side < 0 ? 0 : MAX(coord_to_pixel(side) - 2 * padding, 1);
}

/* Leaves out whatever has no effect, so that equal pictures share a layout. */
static struct text_spec spec_of(
	const struct object *object, struct scale scale, struct measure given)
{
	int64_t size = scaled(object, BLITD_PROPERTY_FONT_SIZE, scale);
	int64_t outline = scaled(object, BLITD_PROPERTY_OUTLINE, scale);
	struct text_spec spec = {
		.text = string_of(object, BLITD_PROPERTY_TEXT),
		.font = string_of(object, BLITD_PROPERTY_FONT),
		.style.size = (int32_t)CLAMP(size, COORD_ONE, (int64_t)TEXT_MAX_SIZE * COORD_ONE),
		.style.outline = (int32_t)MIN(outline, (int64_t)TEXT_MAX_OUTLINE * COORD_ONE),
	};
	if (object_word(object, BLITD_PROPERTY_MARQUEE)) {
		spec.style.task = TEXT_DIVIDE;
		return spec;
	}
	int32_t padding = padding_of(object, scale);
	spec.style.align = object_word(object, BLITD_PROPERTY_ALIGN);
	spec.style.width = inside(given.width, padding);
	spec.style.lines = spec.style.width ? object_word(object, BLITD_PROPERTY_LINES) : 0;
	spec.style.height = spec.style.width && !spec.style.lines ? inside(given.height, padding) : 0;
	return spec;
}

/* NULL until it has been updated as text. */
static const struct label *label_of(const struct object *object)
{
	return object->kind == BLITD_KIND_TEXT ? OBJECT_STATE(const struct label, object) : NULL;
}

struct marquee *object_marquee(const struct object *object)
{
	return label_of(object) ? label_of(object)->marquee : NULL;
}

/* The layout for a spec if that is ready, else the newest that the object has, or NULL. */
static struct text_layout *best_layout(const struct object *object, const struct text_spec *spec)
{
	struct text_layout *layout = text_layout_find(object->resource.account, spec);
	const struct label *label = label_of(object);
	if (text_layout_result(layout))
		return layout;
	if (!label)
		return NULL;
	return text_layout_result(label->waiter.layout) ? label->waiter.layout : label->shown;
}

static void text_measure(const struct object *object, struct scale scale, struct measure *measure)
{
	struct text_spec spec = spec_of(object, scale, *measure);
	const struct text_result *result = text_layout_result(best_layout(object, &spec));
	int64_t padding = 2 * (int64_t)padding_of(object, scale);
	if (measure->width < 0 && spec.style.task != TEXT_DIVIDE)
		measure->width = ((result ? result->width : 0) + padding) * COORD_ONE;
	if (measure->height < 0)
		measure->height = ((result ? result->height : 0) + padding) * COORD_ONE;
}

bool text_request(struct text_hold *hold, const struct object *object,
	const struct parent_box *outer, struct scale scale, struct fault *fault)
{
	struct measure given = object_given_measure(object, outer->area, scale);
	struct text_spec spec = spec_of(object, scale, given);
	const struct text_layout *layout = text_hold_add(hold, &spec, fault);
	if (spec.style.task != TEXT_DIVIDE || !text_layout_result(layout))
		return layout != NULL;
	const struct label *label = label_of(object);
	int32_t width = given.width < 0 ? rect_width(outer->area) : coord_to_pixel(given.width);
	int32_t padding = padding_of(object, scale);
	return marquee_request(
		label ? label->marquee : NULL, hold, layout, -padding, width - padding, fault);
}

/* One layout is awaited at a time, so that an animation faster than the worker still shows. */
static void follow(struct scene *scene, struct object *object, const struct text_spec *spec)
{
	struct label *label = OBJECT_STATE(struct label, object);
	struct account *account = object->resource.account;
	struct text_layout *old = label->shown, *best = best_layout(object, spec);
	label->shown = best ? text_layout_ref(best) : NULL;
	text_layout_unref(old);
	if (best && best == text_layout_find(account, spec)) {
		text_waiter_set(&label->waiter, object, NULL);
	} else if (!text_layout_pending(label->waiter.layout)) {
		struct fault ignored;
		struct text_layout *wanted = text_layout_request(scene, account, spec, true, &ignored);
		text_waiter_set(&label->waiter, object, text_layout_pending(wanted) ? wanted : NULL);
		text_layout_unref(wanted);
	}
}

static void update_marquee(
	struct scene *scene, struct object *object, const struct geometry *geometry)
{
	struct label *label = OBJECT_STATE(struct label, object);
	if (!label->shown || text_layout_spec(label->shown)->style.task != TEXT_DIVIDE) {
		marquee_destroy(label->marquee);
		label->marquee = NULL;
		return;
	}
	if (!label->marquee)
		label->marquee = marquee_create(scene, object);
	if (label->marquee)
		marquee_update(label->marquee, label->shown,
			scaled(object, BLITD_PROPERTY_MARQUEE, geometry->scale), -label->padding,
			geometry->size.width - label->padding);
}

/* Of the letters, their outline and their shadow. */
static struct rect ink_bounds(const struct label *label, struct size box)
{
	const struct text_result *result = text_layout_result(label->shown);
	if (!result)
		return (struct rect){0};
	struct rect ink = rect_at(result->x, result->y, result->letters.width, result->letters.height);
	if (label->marquee) {
		int32_t outline = coord_to_pixel(text_layout_spec(label->shown)->style.outline);
		ink = (struct rect){0, -outline, 1, result->height + outline};
	}
	ink = rect_move(ink, label->padding, label->padding);
	ink = rect_union(ink, rect_move(ink, label->shadow, label->shadow));
	return label->marquee
		? (struct rect){label->padding, ink.y0, box.width - label->padding, ink.y1}
		: ink;
}

static struct shape text_update(
	struct scene *scene, struct object *object, const struct geometry *geometry)
{
	struct label *label = OBJECT_STATE(struct label, object);
	struct parent_box outer;
	object_parent_box(scene, object, &outer);
	struct text_spec spec =
		spec_of(object, geometry->scale, object_given_measure(object, outer.area, geometry->scale));
	follow(scene, object, &spec);
	label->padding = padding_of(object, geometry->scale);
	label->shadow =
		(int32_t)CLAMP(scale_evenly(object_word(object, BLITD_PROPERTY_SHADOW), geometry->scale),
			-MAX_SHADOW, MAX_SHADOW);
	label->radius = (int32_t)MIN(scaled(object, BLITD_PROPERTY_RADIUS, geometry->scale), INT32_MAX);
	update_marquee(scene, object, geometry);

	struct rect ink = ink_bounds(label, geometry->size);
	struct rect box = {0, 0, geometry->size.width, geometry->size.height};
	uint32_t alpha = (uint32_t)object_word(object, BLITD_PROPERTY_BACKGROUND) >> 24;
	struct rect bounds = alpha ? rect_union(box, ink) : ink;
	return (struct shape){bounds,
		.opaque = alpha == 255 && !label->radius && rect_equal(bounds, box),
		.layered = alpha || label->shadow || spec.style.outline};
}

/* One coat of paint, which goes over every segment before the next coat does. */
struct coat {
	const struct canvas *canvas;
	struct paint paint;
	int32_t offset; /* right and down */
	bool outlined;
};

static void coat_segment(void *data, const struct text_result *segment, int32_t x, int32_t y)
{
	const struct coat *coat = data;
	raster_mask(coat->canvas,
		coat->outlined && segment->outline.data ? &segment->outline : &segment->letters,
		x + segment->x + coat->offset, y + segment->y + coat->offset, &coat->paint);
}

static struct paint paint_from(
	const struct object *object, const struct painting *painting, enum blitd_property id)
{
	uint32_t color = color_premultiply((uint32_t)object_word(object, id));
	return (struct paint){
		.color = color_scale(color, painting->opacity), .blend = BLITD_BLEND_OVER};
}

static void apply_coat(const struct object *object, const struct painting *painting,
	enum blitd_property color, int32_t shift)
{
	const struct label *label = label_of(object);
	struct canvas canvas = painting->canvas;
	struct coat coat = {&canvas, paint_from(object, painting, color), label->padding + shift,
		color != BLITD_PROPERTY_COLOR};
	if (!label->marquee) {
		coat_segment(&coat, text_layout_result(label->shown), 0, 0);
		return;
	}
	struct rect clip = canvas.clip = rect_intersect(canvas.clip, ink_bounds(label, object->size));
	if (!rect_empty(clip))
		marquee_visit(
			label->marquee, clip.x0 - coat.offset, clip.x1 - coat.offset, coat_segment, &coat);
}

static void text_paint(const struct object *object, const struct painting *painting)
{
	const struct label *label = label_of(object);
	struct paint background = paint_from(object, painting, BLITD_PROPERTY_BACKGROUND);
	if (background.color)
		box_fill(&painting->canvas, object->size, label->radius, background);
	if (!label->shown)
		return;
	if (label->shadow)
		apply_coat(object, painting, BLITD_PROPERTY_SHADOW_COLOR, label->shadow);
	if (text_layout_spec(label->shown)->style.outline)
		apply_coat(object, painting, BLITD_PROPERTY_OUTLINE_COLOR, 0);
	apply_coat(object, painting, BLITD_PROPERTY_COLOR, 0);
}

static void text_finish(struct object *object)
{
	struct label *label = OBJECT_STATE(struct label, object);
	marquee_destroy(label->marquee);
	text_waiter_set(&label->waiter, NULL, NULL);
	text_layout_unref(label->shown);
}

const struct object_impl text_impl = {
	.measure = text_measure,
	.update = text_update,
	.paint = text_paint,
	.finish = text_finish,
};
