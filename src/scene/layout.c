/* From an object's properties to its place and shape. */
#include <string.h>

#include "scene/private.h"
#include "util/fixed.h"

static const struct object_impl *const impls[WIRE_KIND_COUNT] = {
	[BLITD_KIND_SPRITE] = &sprite_impl,
	[BLITD_KIND_BOX] = &box_impl,
	[BLITD_KIND_GROUP] = &group_impl,
};

/* In 24.8. */
static int64_t resolve(const struct length *length, int32_t whole)
{
	return length ? number_scale((int64_t)whole * COORD_ONE, length->fraction) + length->offset : 0;
}

static int32_t to_pixel(int64_t coord, int32_t least)
{
	return coord_to_pixel(
		CLAMP(coord, (int64_t)least * COORD_ONE, (int64_t)OBJECT_REACH * COORD_ONE));
}

static const struct length *length_of(const struct object *object, enum blitd_property id)
{
	return (const struct length *)object_value(object, id);
}

/* The area that it is placed in, in its parent's coordinates. False if it names an absent output.
 */
static bool find_frame(const struct scene *scene, const struct object *object, struct rect *frame)
{
	if (object->parent != &scene->root) {
		*frame = (struct rect){0, 0, object->parent->size.width, object->parent->size.height};
		return true;
	}
	const union value *output = object_value(object, BLITD_PROPERTY_OUTPUT);
	const struct scene_view *view = output ? scene_find_view(scene, output->string) : NULL;
	*frame = view ? view->area : scene->views[0].area;
	return view || !output;
}

/* `side`, enlarged as `from` is to `to`. */
static int32_t in_proportion(int32_t side, int32_t from, int32_t to)
{
	return from ? to_pixel((int64_t)side * to * COORD_ONE / from, side && to) : 0;
}

static struct size find_size(const struct object *object, struct rect frame)
{
	struct size size = {rect_width(frame), rect_height(frame)};
	if (object->impl->natural_size)
		size = object->impl->natural_size(object);
	const struct size natural = size;
	const struct length *width = length_of(object, BLITD_PROPERTY_WIDTH);
	const struct length *height = length_of(object, BLITD_PROPERTY_HEIGHT);
	if (width)
		size.width = to_pixel(resolve(width, rect_width(frame)), 0);
	if (height)
		size.height = to_pixel(resolve(height, rect_height(frame)), 0);
	if (object->impl->keeps_proportions && width && !height)
		size.height = in_proportion(natural.height, natural.width, size.width);
	if (object->impl->keeps_proportions && height && !width)
		size.width = in_proportion(natural.width, natural.height, size.height);
	return size;
}

struct position object_anchor(const struct object *object)
{
	const union value *anchor = object_value(object, BLITD_PROPERTY_ANCHOR);
	if (!anchor)
		return (struct position){0};
	int64_t x = resolve(&anchor->point[0], object->size.width);
	int64_t y = resolve(&anchor->point[1], object->size.height);
	return (struct position){
		(int32_t)CLAMP(x, INT32_MIN, INT32_MAX), (int32_t)CLAMP(y, INT32_MIN, INT32_MAX)};
}

static void place(struct object *object, struct rect frame)
{
	int64_t x = resolve(length_of(object, BLITD_PROPERTY_X), rect_width(frame));
	int64_t y = resolve(length_of(object, BLITD_PROPERTY_Y), rect_height(frame));
	const union value *anchor = object_value(object, BLITD_PROPERTY_ANCHOR);
	if (anchor) {
		x -= resolve(&anchor->point[0], object->size.width);
		y -= resolve(&anchor->point[1], object->size.height);
	}
	object->x = to_pixel(x + (int64_t)frame.x0 * COORD_ONE, -OBJECT_REACH);
	object->y = to_pixel(y + (int64_t)frame.y0 * COORD_ONE, -OBJECT_REACH);
}

static void take_kind(struct object *object)
{
	const struct object_impl *impl = impls[object->resource.kind];
	if (object->impl == impl)
		return;
	if (object->impl && object->impl->finish)
		object->impl->finish(object);
	memset(&object->state, 0, sizeof(object->state));
	object->impl = impl;
}

void object_update(const struct scene *scene, struct object *object)
{
	object->resource.touched &= ~TOUCH_LOOK;
	object_damage(scene, object);
	take_kind(object);

	struct rect frame;
	bool visible = find_frame(scene, object, &frame) && object_word(object, BLITD_PROPERTY_VISIBLE);
	struct size old_size = object->size;
	object->size = find_size(object, frame);
	place(object, frame);

	struct shape shape = {0};
	if (object->impl->update)
		shape = object->impl->update(object, object->size);
	object->clip = object_rect(object, BLITD_PROPERTY_CLIP);
	object->painted = rect_intersect(shape.bounds, object->clip);
	object->opaque = shape.opaque;
	/* Flipping the sign bit makes z sort as an unsigned number. */
	uint32_t z = (uint32_t)object_word(object, BLITD_PROPERTY_Z) ^ 0x80000000;
	object->node.order = (uint64_t)z << 32 | (uint32_t)object->node.order;

	if (object->container &&
		(object->size.width != old_size.width || object->size.height != old_size.height)) {
		object->opacity = 0; /* its own damage, before and after, covers theirs */
		list_for_each (struct object, child, &object->container->children, sibling_link)
			object_update(scene, child);
	}
	object->opacity = visible ? object_word(object, BLITD_PROPERTY_OPACITY) : 0;
	object_refile(object);
	object_damage(scene, object);
}
