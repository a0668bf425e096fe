/*
 * A scroll plane's own coordinates are those of its world, and its box lies at the camera. Moving
 * the camera therefore changes nothing about a child, unless that is a layer.
 */
#include "daemon/scene/kinds/scroll.h"

#include "daemon/scene/kinds/kinds.h"
#include "daemon/scene/layout/flow_items.h"
#include "daemon/scene/layout/locate.h"
#include "daemon/scene/tree/changes.h"

/* In pixels. */
static struct rect world_of(const struct object *plane, struct scale scale)
{
	if (!object_value(plane, BLITD_PROPERTY_WORLD))
		return RECT_EVERYWHERE;
	struct rect units = object_rect(plane, BLITD_PROPERTY_WORLD);
	return (struct rect){scale_edge(units.x0, scale.x), scale_edge(units.y0, scale.y),
		scale_edge(units.x1, scale.x), scale_edge(units.y1, scale.y)};
}

/* A world too small for the plane lies at its top left. */
static struct camera confine(
	const struct object *plane, const struct parent_box *view, int64_t x, int64_t y)
{
	struct rect world = world_of(plane, view->scale);
	x = MAX(MIN(x, world.x1 - rect_width(view->area)), world.x0);
	y = MAX(MIN(y, world.y1 - rect_height(view->area)), world.y0);
	return (struct camera){(int32_t)CLAMP(x, -OBJECT_REACH, OBJECT_REACH),
		(int32_t)CLAMP(y, -OBJECT_REACH, OBJECT_REACH)};
}

static int32_t asked_for(
	const struct object *plane, enum blitd_property id, int32_t whole, int32_t scale)
{
	const int64_t far = (int64_t)RECT_FAR * COORD_ONE;
	int64_t coord = object_length(plane, id, whole, scale);
	return coord_to_pixel(CLAMP(coord, -far, far));
}

static struct camera camera_of(const struct object *plane, const struct parent_box *view)
{
	return confine(plane, view,
		asked_for(plane, BLITD_PROPERTY_CAMERA_X, rect_width(view->area), view->scale.x),
		asked_for(plane, BLITD_PROPERTY_CAMERA_Y, rect_height(view->area), view->scale.y));
}

static void scroll_arrange(const struct object *plane, struct geometry *geometry)
{
	struct camera camera = camera_of(plane, &geometry->inner);
	geometry->scroll_x = camera.x;
	geometry->scroll_y = camera.y;
	geometry->clip = rect_intersect(world_of(plane, geometry->scale),
		rect_move(rect_intersect(geometry->clip, geometry->inner.area), camera.x, camera.y));
}

/* How far a layer is carried along with the camera, in 24.8. */
static int64_t lag(const struct object *layer, enum blitd_property ratio, int32_t camera)
{
	return (camera - number_scale(camera, object_word(layer, ratio))) * COORD_ONE;
}

static void scroll_place(const struct object *plane, const struct object *child,
	const struct parent_box *inner, struct position *position)
{
	if (object_pending_impl(child) != &layer_impl)
		return;
	struct camera camera = camera_of(plane, inner);
	position->x += lag(child, BLITD_PROPERTY_RATIO_X, camera.x);
	position->y += lag(child, BLITD_PROPERTY_RATIO_Y, camera.y);
}

/* What rides on a lagging layer moves with the camera, which would chase it for ever. */
static bool can_follow(const struct object *plane, const struct object *target)
{
	while (target && target->parent != plane)
		target = target->parent;
	return target && object_word(target, BLITD_PROPERTY_RATIO_X) == NUMBER_ONE &&
		object_word(target, BLITD_PROPERTY_RATIO_Y) == NUMBER_ONE;
}

/* What a drag can bring into view, in pixels. */
static struct rect content_of(const struct object *plane)
{
	if (object_value(plane, BLITD_PROPERTY_WORLD))
		return world_of(plane, plane->geometry.inner.scale);
	struct rect content = {0};
	if (!plane->container)
		return content;
	list_for_each (struct object, child, &plane->container->children, sibling_link) {
		if (!child->geometry.visible || !can_follow(plane, child))
			continue;
		struct rect box = rect_move(object_box(child), child->geometry.x, child->geometry.y);
		content.x1 = MAX(content.x1, box.x1);
		content.y1 = MAX(content.y1, box.y1);
	}
	if (object_has_layout(plane)) {
		int32_t padding = coord_to_pixel(object_flow(plane)->style.padding);
		content.x1 += padding;
		content.y1 += padding;
	}
	return content;
}

struct rect scroll_ends(const struct object *plane)
{
	struct rect content = content_of(plane);
	const struct geometry *now = &plane->geometry;
	struct camera least = confine(plane, &now->inner, content.x0, content.y0);
	struct camera most = confine(plane, &now->inner, (int64_t)content.x1 - now->size.width,
		(int64_t)content.y1 - now->size.height);
	return (struct rect){least.x, least.y, MAX(most.x, least.x), MAX(most.y, least.y)};
}

/* The nearest camera that has `centre` in a zone in the middle of `side`. */
static int64_t keep_in_zone(int32_t camera, int64_t centre, int32_t side, int64_t zone)
{
	zone = MIN(zone, side);
	int64_t last = centre - (side - zone) / 2;
	return CLAMP(camera, last - zone, last);
}

/* Out of memory, the camera stays where it is. */
static void write_camera(struct object *plane, enum blitd_property id, int32_t pixel, int32_t scale)
{
	struct properties *properties = &plane->resource.properties;
	struct fault fault;
	if (!scale || !properties_reserve(properties, id, plane->resource.account, &fault))
		return;
	int64_t exact = (int64_t)pixel * COORD_ONE * NUMBER_ONE;
	int64_t units = (exact + (pixel < 0 ? -scale : scale) / 2) / scale;
	properties_put(
		properties, id, &(union value){.length = {0, (int32_t)CLAMP(units, INT32_MIN, INT32_MAX)}});
}

struct camera scroll_camera(const struct object *plane)
{
	return camera_of(plane, &plane->geometry.inner);
}

bool scroll_set_camera(struct object *plane, struct camera camera)
{
	const struct geometry *now = &plane->geometry;
	if (camera.x != now->scroll_x)
		write_camera(plane, BLITD_PROPERTY_CAMERA_X, camera.x, now->inner.scale.x);
	if (camera.y != now->scroll_y)
		write_camera(plane, BLITD_PROPERTY_CAMERA_Y, camera.y, now->inner.scale.y);
	camera = scroll_camera(plane);
	if (camera.x == now->scroll_x && camera.y == now->scroll_y)
		return true;
	object_mark(plane, DIRTY_LAYOUT);
	return false;
}

/*
 * Returns whether its camera is where it should be. A plane on the way moves the target, so that
 * goes first, and this one follows when it has been laid out.
 */
static bool aim(struct object *plane)
{
	struct object *target = object_other(plane, BLITD_PROPERTY_FOLLOW);
	if (object_change(plane) || !can_follow(plane, target))
		return !object_change(plane);
	int64_t x = 0, y = 0;
	for (struct object *object = target; object != plane; object = object->parent) {
		if (object->impl == &scroll_impl && !aim(object))
			return false;
		x += object->geometry.x;
		y += object->geometry.y;
	}
	x += target->geometry.scroll_x + target->geometry.size.width / 2;
	y += target->geometry.scroll_y + target->geometry.size.height / 2;

	const struct geometry *now = &plane->geometry;
	const struct parent_box *view = &now->inner;
	const union slot *zone = object_value(plane, BLITD_PROPERTY_DEAD_ZONE);
	struct camera camera = confine(plane, view,
		keep_in_zone(now->scroll_x, x, now->size.width,
			zone ? number_scale(zone->word[0], view->scale.x) : 0),
		keep_in_zone(now->scroll_y, y, now->size.height,
			zone ? number_scale(zone->word[1], view->scale.y) : 0));
	return scroll_set_camera(plane, camera);
}

/* A list that has lost rows comes back to its end. Returns whether it is there. */
static bool keep_within_ends(struct object *plane)
{
	struct scroll *scroll = OBJECT_STATE(struct scroll, plane);
	if (!scroll->may_overshoot || object_change(plane))
		return !scroll->may_overshoot;
	scroll->may_overshoot = false;
	/* Between two tries of a commit, what it has placed is not yet what shows. */
	const struct flow *flow = object_flow(plane);
	if (flow->stale.first >= flow->stale.end)
		scroll->placings = flow->placings;
	struct rect ends = scroll_ends(plane);
	struct camera camera = scroll_camera(plane);
	camera.x = scroll->drag.axes & BLITD_DRAG_X ? MIN(camera.x, ends.x1) : camera.x;
	camera.y = scroll->drag.axes & BLITD_DRAG_Y ? MIN(camera.y, ends.y1) : camera.y;
	if (!scroll_set_camera(plane, camera))
		resource_note_change(&plane->resource);
	return true;
}

static int64_t tick(struct ticker *ticker, int64_t now)
{
	struct object *plane =
		CONTAINER_OF(CONTAINER_OF(ticker, struct scroll, ticker), struct object, state);
	int64_t due = drag_advance(plane, now);
	if (object_is_being_edited(plane))
		return due;
	if (object_other(plane, BLITD_PROPERTY_FOLLOW))
		aim(plane);
	else if (OBJECT_STATE(struct scroll, plane)->drag.phase == DRAG_RESTING &&
		keep_within_ends(plane))
		ticker_stop(ticker);
	return due;
}

/* Only a commit counts: in a restore, rows are missing or have yet to get their text. */
static enum work scroll_prepare(const struct object *plane, struct preparing *preparing)
{
	if (!preparing->awaits || plane->impl != &scroll_impl || !object_has_layout(plane))
		return WORK_DONE;
	struct scroll *scroll = OBJECT_STATE(struct scroll, plane);
	bool scrolled = plane->geometry.scroll_x || plane->geometry.scroll_y;
	if (scroll->drag.axes && scrolled && scroll->placings != object_flow(plane)->placings) {
		scroll->may_overshoot = true;
		ticker_start(object_timeline(plane), &scroll->ticker);
	}
	return WORK_DONE;
}

static void scroll_finish(struct object *plane)
{
	ticker_stop(&OBJECT_STATE(struct scroll, plane)->ticker);
}

static struct shape scroll_update(struct object *plane, struct asset *prepared)
{
	struct scroll *scroll = OBJECT_STATE(struct scroll, plane);
	bool follows = object_other(plane, BLITD_PROPERTY_FOLLOW);
	scroll->drag.axes = follows ? BLITD_DRAG_NONE : object_word(plane, BLITD_PROPERTY_DRAG);
	scroll->ticker.tick = tick;
	if (follows)
		ticker_start(object_timeline(plane), &scroll->ticker);
	return (struct shape){0};
}

const struct object_impl scroll_impl = {
	.arrange = scroll_arrange,
	.place = scroll_place,
	.prepare = scroll_prepare,
	.update = scroll_update,
	.finish = scroll_finish,
};
