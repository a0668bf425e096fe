#include "daemon/scene/layout/cost.h"

#include "daemon/scene/layout/effects.h"
#include "daemon/scene/layout/flow_items.h"
#include "daemon/scene/layout/locate.h"
#include "daemon/scene/time/animation.h"
#include "daemon/scene/tree/changes.h"

/* Laying an object out again, and filing it where it now is. */
#define UPDATE_COST 2048
/* The same with its own animations to sample, and damage of its own. */
#define ANIMATED_COST 12288
/* So many levels of a list are charged only for what is dearer than this in a pixel. */
#define LIST_LEVELS 3
#define ROW_COST 8
#define LISTED_COST 2
/* The list itself pays for as many of its rows as can show. */
#define LIST_COST 4
/* On a smaller display the limit stays that of this one. */
#define LEAST_SCREEN (INT64_C(1920) * 1080)

enum extreme {
	EXTREME_LEAST,
	EXTREME_MOST,
	EXTREME_NONE, /* the present value */
};

/* The animated properties of one object. */
struct extremes {
	struct properties *properties;
	size_t count;
	bool moves;
	struct {
		enum blitd_property id;
		union value values[EXTREME_NONE + 1];
	} all[WIRE_PROPERTY_COUNT];
};

static void add_extremes(void *data, const struct motion *motion)
{
	struct extremes *extremes = data;
	union value *values = extremes->all[extremes->count].values;
	extremes->all[extremes->count++].id = motion->property;
	extremes->moves |= motion->property == BLITD_PROPERTY_X || motion->property == BLITD_PROPERTY_Y;
	values[EXTREME_NONE] = properties_value(extremes->properties, motion->property);
	values[EXTREME_LEAST] = values[EXTREME_MOST] = motion->from;
	motion_widen(motion, &values[EXTREME_LEAST], &values[EXTREME_MOST]);
	/* A rectangle may take in more on its way than at either end. */
	if (wire_properties[motion->property].type == BLITD_TYPE_RECT)
		values[EXTREME_MOST] = (union value){{-RECT_FAR / 2, -RECT_FAR / 2, RECT_FAR, RECT_FAR}};
}

static void take_extreme(struct extremes *extremes, enum extreme which)
{
	for (size_t i = 0; i < extremes->count; i++)
		properties_put(extremes->properties, extremes->all[i].id, &extremes->all[i].values[which]);
}

static struct parent_box unplaced(const struct parent_box *box)
{
	return (struct parent_box){{0, 0, rect_width(box->area), rect_height(box->area)}, box->scale};
}

static int32_t further(enum extreme which, int32_t a, int32_t b)
{
	return which == EXTREME_MOST ? MAX(a, b) : MIN(a, b);
}

static void widen(struct geometry *geometry, const struct geometry *other, enum extreme which)
{
	struct parent_box *inner = &geometry->inner, with = unplaced(&other->inner);
	geometry->size = (struct size){further(which, geometry->size.width, other->size.width),
		further(which, geometry->size.height, other->size.height)};
	geometry->scale = (struct scale){further(which, geometry->scale.x, other->scale.x),
		further(which, geometry->scale.y, other->scale.y)};
	*inner = (struct parent_box){{0, 0, further(which, rect_width(inner->area), with.area.x1),
									 further(which, rect_height(inner->area), with.area.y1)},
		{further(which, inner->scale.x, with.scale.x),
			further(which, inner->scale.y, with.scale.y)}};
}

/*
 * A side can shrink as its parent grows, so each extreme of its own is tried in each of the box's.
 */
static void find_range(const struct object *object, struct extremes *extremes,
	const struct cost_basis *basis, struct geometry range[static EXTREME_NONE])
{
	const struct parent_box *boxes[] = {&basis->most, &basis->least};
	size_t box_count = parent_box_equal(boxes[0], boxes[1]) ? 1 : 2;
	for (size_t i = 0; i < box_count * (extremes->count ? 2 : 1); i++) {
		struct geometry geometry;
		take_extreme(extremes, i / box_count ? EXTREME_LEAST : EXTREME_MOST);
		object_size_up(object, boxes[i % box_count], &geometry);
		for (enum extreme which = 0; which < EXTREME_NONE; which++) {
			if (i == 0)
				range[which] = geometry;
			widen(&range[which], &geometry, which);
		}
	}
}

static struct cost_basis basis_for(const struct object *object, const struct parent_box *outer)
{
	const struct object *parent = object_pending_parent(object);
	if (!parent)
		return (struct cost_basis){unplaced(outer), unplaced(outer), .shown = true};
	return object_is_marked(parent, DIRTY_CHARGE) ? parent->container->pending_basis
												  : parent->container->basis;
}

static bool is_scaled(const struct cost_basis *basis)
{
	return !scale_equal(basis->least.scale, SCALE_ONE) ||
		!scale_equal(basis->most.scale, SCALE_ONE);
}

/*
 * Whether it lies in a list where nothing else can, so that only a screenful of its like can show.
 * So does the backing of a row, and what covers the row while it is pressed.
 */
static bool is_listed(const struct object *object, const struct cost_basis *basis, struct size own)
{
	static const enum blitd_property strays[] = {BLITD_PROPERTY_X, BLITD_PROPERTY_Y,
		BLITD_PROPERTY_SCALE, BLITD_PROPERTY_SCALE_X, BLITD_PROPERTY_SCALE_Y, BLITD_PROPERTY_ANGLE};
	if (!basis->list_levels)
		return false;
	for (size_t i = 0; i < LENGTH(strays); i++)
		if (object_value(object, strays[i]))
			return false;
	const struct flow_item *item = object_flow_item(object);
	if (!item)
		return (object == basis->press || object == basis->backing) &&
			!object_value(object, BLITD_PROPERTY_ANCHOR) && own.width <= basis->most.area.x1 &&
			own.height <= basis->most.area.y1;
	if (basis->list_levels == LIST_LEVELS)
		return true;
	const struct flow_slot *slot = &item->slot;
	struct measure size = object_flow(object_pending_parent(object))->size;
	return slot->x >= 0 && slot->y >= 0 && (int64_t)slot->x + slot->width <= size.width &&
		(int64_t)slot->y + slot->height <= size.height;
}

/* The first child that is left out of its layout. */
static const struct object *backing_of(const struct object *object, const struct object *press)
{
	const struct flow *flow = object_flow(object);
	for (const struct flow_item *item = flow->items; item && item < flow->items + flow->count;
		item++)
		if (!item->member && item->object && item->object != press &&
			!item->object->resource.removed && !object_word(item->object, BLITD_PROPERTY_FLOW))
			return item->object;
	return NULL;
}

static bool is_list(const struct object *object)
{
	return object_has_layout(object) && object->resource.kind == BLITD_KIND_SCROLL;
}

/* A group that is given no size has its parent's, which says nothing of its content. */
static int64_t buffer_cost(const struct object *object, const struct costing *costing)
{
	struct effects effects;
	if (!effects_find(object, costing->geometry, &effects))
		return 0;
	bool sized = object->resource.kind != BLITD_KIND_GROUP || object_has_layout(object) ||
		object_value(object, BLITD_PROPERTY_WIDTH);
	struct size size = sized ? costing->geometry->size : (struct size){0};
	effects.collapsed = false;
	return effects_cost(&effects, rect_at(0, 0, size.width, size.height), costing->screen);
}

static int64_t painting_cost(const struct object *object, const struct cost_basis *basis,
	const struct geometry *geometry, int64_t *budget)
{
	struct costing costing = {geometry, {basis->most.area.x1, basis->most.area.y1},
		object_scene(object)->screen_area,
		basis->shown && object_word(object, BLITD_PROPERTY_VISIBLE), is_scaled(basis), budget};
	const struct object_impl *impl = object_pending_impl(object);
	int64_t cost = impl->cost ? impl->cost(object, &costing) : 0;
	if (costing.shown && (object->container || basis->list_levels)) {
		int64_t area = costing_area(&costing, geometry->size.width, geometry->size.height);
		if (is_listed(object, basis, geometry->size))
			cost =
				MAX(cost - area * (basis->list_levels == LIST_LEVELS ? ROW_COST : LISTED_COST), 0);
		else
			cost += buffer_cost(object, &costing);
		cost += is_list(object) ? LIST_COST * area : 0;
	}
	/* Each translucent ancestor mixes its pixels again. The first is in the estimate's margin. */
	return costing.shown ? (OBJECT_COST + cost) * MAX(basis->mixes, 1) : cost;
}

static struct parent_box enlarged(const struct parent_box *inner, int64_t times)
{
	struct parent_box box = unplaced(inner);
	box.scale = (struct scale){
		(int32_t)MIN(box.scale.x * times, INT32_MAX), (int32_t)MIN(box.scale.y * times, INT32_MAX)};
	return box;
}

/* With its least values in place. */
static struct cost_basis basis_within(const struct object *object, const struct cost_basis *outer,
	const struct extremes *extremes, const struct geometry *range)
{
	const struct object_impl *impl = object_pending_impl(object);
	struct cost_basis basis = {
		.least = enlarged(&range[EXTREME_LEAST].inner, MAX(impl->child_scale, 1)),
		.most = enlarged(&range[EXTREME_MOST].inner, MAX(impl->child_scale, 1)),
		.shown = outer->shown && object_word(object, BLITD_PROPERTY_VISIBLE),
		.mixes = outer->mixes + (object_word(object, BLITD_PROPERTY_OPACITY) != NUMBER_ONE),
	};
	if (is_list(object)) {
		basis.list_levels = LIST_LEVELS;
	} else if (object_fits_content(object) && is_listed(object, outer, range[EXTREME_MOST].size)) {
		basis.list_levels = outer->list_levels - 1;
		basis.press = object_other(object, BLITD_PROPERTY_PRESSED);
		basis.backing = backing_of(object, basis.press);
	}
	/* Under a scale, where it lies decides how its children are rounded. */
	bool stirs = !parent_box_equal(&basis.least, &basis.most) ||
		(extremes->count && impl->moves_children) || (extremes->moves && is_scaled(outer));
	basis.restless = outer->restless || (basis.shown && stirs);
	return basis;
}

uint32_t cost_estimate(struct object *object, const struct parent_box *outer,
	const struct geometry *found, int64_t *budget)
{
	struct cost_basis basis = basis_for(object, outer);
	struct extremes extremes;
	extremes.properties = &object->resource.properties;
	extremes.count = 0;
	extremes.moves = false;
	object_visit_motions(object, add_extremes, &extremes);

	struct geometry range[EXTREME_NONE] = {*found, *found};
	const struct object *parent = object_pending_parent(object);
	if (extremes.count || is_scaled(&basis) ||
		(parent && object_pending_impl(parent)->child_scale) ||
		!parent_box_equal(&basis.least, &basis.most))
		find_range(object, &extremes, &basis, range);
	take_extreme(&extremes, EXTREME_MOST);
	int64_t cost = painting_cost(object, &basis, &range[EXTREME_MOST], budget);
	take_extreme(&extremes, EXTREME_LEAST);
	int64_t other =
		extremes.count ? painting_cost(object, &basis, &range[EXTREME_MOST], budget) : 0;
	if (object->container)
		object->container->pending_basis = basis_within(object, &basis, &extremes, range);
	take_extreme(&extremes, EXTREME_NONE);

	bool animated = extremes.count && basis.shown && object_word(object, BLITD_PROPERTY_VISIBLE);
	cost = MAX(cost, other) + (animated ? ANIMATED_COST : basis.restless ? UPDATE_COST : 0);
	return (uint32_t)MIN((cost + COST_UNIT - 1) / COST_UNIT, UINT32_MAX);
}

bool cost_basis_equal(const struct cost_basis *a, const struct cost_basis *b)
{
	return parent_box_equal(&a->least, &b->least) && parent_box_equal(&a->most, &b->most) &&
		a->shown == b->shown && a->restless == b->restless && a->mixes == b->mixes &&
		a->list_levels == b->list_levels && a->press == b->press && a->backing == b->backing;
}

int64_t cost_excess(const struct object *object)
{
	struct cost_basis basis = object->parent->container->basis;
	basis.most = unplaced(&object->parent->geometry.inner);
	basis.most.scale = object->geometry.scale;
	int64_t cost = painting_cost(object, &basis, &object->geometry, UNLIMITED);
	int64_t excess = MAX(cost - (int64_t)object->cost * COST_UNIT, 0);
	if (object->container) {
		list_for_each (struct object, child, &object->container->children, sibling_link)
			excess += cost_excess(child);
	}
	return excess;
}

int64_t cost_of_screen(const struct scene *scene)
{
	return MAX(scene->screen_area, LEAST_SCREEN);
}

int64_t cost_to_spare(const struct account *account)
{
	return account->limits->paint * cost_of_screen(account->scene) - account->paint_cost;
}
