#include "daemon/scene/layout/locate.h"

#include "daemon/scene/layout/flow_items.h"
#include "daemon/scene/tree/offscreen.h"
#include "daemon/scene/tree/tree.h"
#include "util/inline.h"

static int64_t resolve(const struct length *length, int32_t whole, int32_t scale)
{
	return number_scale((int64_t)whole * COORD_ONE, length->fraction) +
		number_scale(length->offset, scale);
}

inline int64_t object_length(
	const struct object *object, enum blitd_property id, int32_t whole, int32_t scale)
{
	const union slot *value = object_value(object, id);
	return value ? resolve(&value->length, whole, scale) : 0;
}

static int64_t within_reach(int64_t coord)
{
	return CLAMP(coord, (int64_t)-OBJECT_REACH * COORD_ONE, (int64_t)OBJECT_REACH * COORD_ONE);
}

static int32_t to_pixel(int64_t coord)
{
	return coord_to_pixel(within_reach(coord));
}

struct offset object_anchor(const struct object *object, struct size size, struct scale scale)
{
	const union slot *anchor = object_value(object, BLITD_PROPERTY_ANCHOR);
	if (!anchor)
		return (struct offset){0};
	int64_t x = resolve(&anchor[0].length, size.width, scale.x);
	int64_t y = resolve(&anchor[1].length, size.height, scale.y);
	return (struct offset){
		(int32_t)CLAMP(x, INT32_MIN, INT32_MAX), (int32_t)CLAMP(y, INT32_MIN, INT32_MAX)};
}

ALWAYS_INLINE struct position given_position(
	const struct object *object, const struct parent_box *outer)
{
	struct rect area = outer->area;
	return (struct position){
		.x = (int64_t)area.x0 * COORD_ONE + outer->slack.x +
			object_length(object, BLITD_PROPERTY_X, rect_width(area), outer->scale.x),
		.y = (int64_t)area.y0 * COORD_ONE + outer->slack.y +
			object_length(object, BLITD_PROPERTY_Y, rect_height(area), outer->scale.y),
		.scale = outer->scale,
		.z = object_word(object, BLITD_PROPERTY_Z),
		.visible = object_word(object, BLITD_PROPERTY_VISIBLE),
	};
}

static int64_t given_side(
	const struct object *object, enum blitd_property id, int32_t whole, int32_t scale)
{
	const union slot *value = object_value(object, id);
	return value ? MAX(within_reach(resolve(&value->length, whole, scale)), 0) : -1;
}

struct measure object_given_measure(
	const struct object *object, struct rect area, struct scale scale)
{
	const struct flow_item *item = object_flow_item(object);
	if (item)
		return (struct measure){item->forced, item->slot.height_given};
	return (struct measure){
		given_side(object, BLITD_PROPERTY_WIDTH, rect_width(area), scale.x),
		given_side(object, BLITD_PROPERTY_HEIGHT, rect_height(area), scale.y),
	};
}

static struct measure find_measure(const struct object *object, const struct flow_item *item,
	struct rect area, struct position position)
{
	if (item)
		return (struct measure){item->slot.width, item->slot.height};
	struct measure measure = object_given_measure(object, area, position.scale);
	measure.foreseen = position.foreseen;
	if (object_fits_content(object)) {
		struct measure content = object_flow(object)->size;
		return (struct measure){measure.width < 0 ? content.width : measure.width,
			measure.height < 0 ? content.height : measure.height};
	}
	if (object_pending_impl(object)->measure)
		object_pending_impl(object)->measure(object, position.scale, &measure);
	if (measure.width < 0)
		measure.width = (int64_t)rect_width(area) * COORD_ONE;
	if (measure.height < 0)
		measure.height = (int64_t)rect_height(area) * COORD_ONE;
	return measure;
}

static struct rect find_clip(const struct object *object, struct scale scale)
{
	const union slot *clip = object_value(object, BLITD_PROPERTY_CLIP);
	if (!clip)
		return RECT_EVERYWHERE;
	struct rect units = object_rect(object, BLITD_PROPERTY_CLIP);
	return (struct rect){rect_saturate(number_scale(units.x0, scale.x)),
		rect_saturate(number_scale(units.y0, scale.y)),
		rect_saturate(number_scale(units.x1, scale.x)),
		rect_saturate(number_scale(units.y1, scale.y))};
}

static int32_t slack_of(int64_t coord)
{
	return (int32_t)(coord - (int64_t)coord_to_pixel(coord) * COORD_ONE);
}

static void locate_at(const struct object *object, const struct parent_box *outer,
	struct position position, struct geometry *geometry)
{
	const struct flow_item *item = object_flow_item(object);
	struct measure measure = find_measure(object, item, outer->area, position);
	struct size size = {to_pixel(measure.width), to_pixel(measure.height)};
	struct offset anchor = item ? (struct offset){-item->slot.x, -item->slot.y}
								: object_anchor(object, size, position.scale);
	int64_t x = within_reach(position.x - anchor.x), y = within_reach(position.y - anchor.y);
	/* Under a scale or in a layout both edges are rounded, so that neighbours stay neighbours. */
	bool exact_x = item || position.scale.x != NUMBER_ONE,
		 exact_y = item || position.scale.y != NUMBER_ONE;
	if (exact_x)
		size.width = coord_to_pixel(x + within_reach(measure.width)) - coord_to_pixel(x);
	if (exact_y)
		size.height = coord_to_pixel(y + within_reach(measure.height)) - coord_to_pixel(y);
	*geometry = (struct geometry){
		.x = coord_to_pixel(x),
		.y = coord_to_pixel(y),
		.z = position.z,
		.size = size,
		.scale = position.scale,
		.visible = position.visible,
		.clip = find_clip(object, position.scale),
		.inner = {.area = {0, 0, size.width, size.height}, .scale = position.scale},
	};
	/* Children start from the true corner, so that an edge which they share rounds alike. */
	if (!object_pending_impl(object)->place)
		geometry->inner.slack =
			(struct offset){exact_x ? slack_of(x) : 0, exact_y ? slack_of(y) : 0};
	if (object->container && offscreen_is_called_for(object, BLITD_PROPERTY_RADIUS))
		geometry->clip = rect_intersect(geometry->clip, geometry->inner.area);
	if (object_pending_impl(object)->arrange)
		object_pending_impl(object)->arrange(object, geometry);
	geometry->x -= geometry->scroll_x;
	geometry->y -= geometry->scroll_y;
}

void object_locate(
	const struct object *object, const struct parent_box *outer, struct geometry *geometry)
{
	struct position position = given_position(object, outer);
	const struct object *parent = object_pending_parent(object);
	if (parent && object_pending_impl(parent)->place)
		object_pending_impl(parent)->place(parent, object, outer, &position);
	locate_at(object, outer, position, geometry);
}

void object_size_up(
	const struct object *object, const struct parent_box *outer, struct geometry *geometry)
{
	locate_at(object, outer, (struct position){.scale = outer->scale, .foreseen = true}, geometry);
}

bool object_relocate(
	const struct object *object, const struct parent_box *outer, int32_t *x, int32_t *y)
{
	const struct object *parent = object_pending_parent(object);
	if (!scale_equal(outer->scale, SCALE_ONE) ||
		(parent && (object_pending_impl(parent)->place || object_has_layout(parent))))
		return false;
	struct position position = given_position(object, outer);
	struct offset anchor = object_value(object, BLITD_PROPERTY_ANCHOR)
		? object_anchor(object, object->geometry.size, position.scale)
		: (struct offset){0};
	*x = to_pixel(position.x - anchor.x);
	*y = to_pixel(position.y - anchor.y);
	return true;
}

bool object_parent_box(const struct object *object, struct parent_box *outer)
{
	const struct object *parent = object_pending_parent(object);
	if (parent) {
		*outer = object_pending_geometry(parent)->inner;
		return true;
	}
	const struct scene_view *view = object_view(object);
	*outer = (struct parent_box){(view ? view : object_scene(object)->views)->area, SCALE_ONE};
	return view;
}

void object_locate_ahead(
	const struct object *object, struct parent_box *outer, struct geometry *geometry)
{
	const struct object *parent = object_pending_parent(object);
	if (parent) {
		object_locate_ahead(parent, outer, geometry);
		*outer = geometry->inner;
	} else {
		object_parent_box(object, outer);
	}
	object_locate(object, outer, geometry);
}
