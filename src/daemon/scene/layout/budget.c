/* Keeps each user's paint cost up to date through an edit, and within its limit. */
#include "daemon/scene/edit/edit.h"
#include "daemon/scene/layout/cost.h"
#include "daemon/scene/private.h"

/* On a smaller display the limit stays that of this one. */
#define LEAST_SCREEN (INT64_C(1920) * 1080)
/* An object keeps its cost in these, to fit a word. */
#define COST_UNIT 64

struct old_cost {
	struct object *object;
	uint32_t cost;
};

static int64_t screen_area(const struct scene *scene)
{
	struct rect all = {0};
	int64_t sum = 0;
	for (size_t i = 0; i < scene->view_count; i++) {
		all = rect_union(all, scene->views[i].area);
		sum += rect_area(scene->views[i].area);
	}
	return MIN(sum, rect_area(all));
}

static int64_t limit_of(const struct account *account, int64_t screen)
{
	return account->limits->paint * MAX(screen, LEAST_SCREEN);
}

int64_t cost_to_spare(const struct scene *scene, const struct account *account)
{
	return limit_of(account, screen_area(scene)) - account->paint_cost;
}

static uint32_t units_of(const struct object *object, struct envelope outer, int64_t screen)
{
	int64_t units = (cost_estimate(object, outer, screen) + COST_UNIT - 1) / COST_UNIT;
	return (uint32_t)MIN(units, UINT32_MAX);
}

void object_set_cost(struct object *object, uint32_t cost)
{
	object->resource.account->paint_cost += ((int64_t)cost - object->resource.cost) * COST_UNIT;
	object->resource.cost = cost;
}

static bool same_envelope(struct envelope a, struct envelope b)
{
	return a.width == b.width && a.height == b.height && a.scale == b.scale && a.shown == b.shown &&
		a.removed == b.removed && a.scaled == b.scaled && a.restless == b.restless &&
		a.mixes == b.mixes;
}

/* A child that the edit has moved here is dirty, and so is assessed on its own. */
static bool assess(
	struct scene *scene, struct object *object, struct envelope outer, int64_t screen)
{
	struct old_cost *old = buffer_add(&scene->old_costs, sizeof(*old));
	if (!old)
		return false;
	*old = (struct old_cost){object, object->resource.cost};
	object_set_cost(object, units_of(object, outer, screen));
	struct container *container = object->container;
	if (!container)
		return true;
	struct envelope envelope = cost_envelope(object, outer);
	if (same_envelope(envelope, container->envelope))
		return true;
	container->envelope = envelope;
	list_for_each (struct object, child, &container->children, sibling_link)
		if (object_wanted_parent(child) == object && !assess(scene, child, envelope, screen))
			return false;
	return true;
}

static bool assess_dirty(struct scene *scene, int64_t screen)
{
	for_each_dirty (resource, scene, DIRTY_SURFACE) {
		if (!surface_from(resource)->successor)
			continue;
		list_for_each (struct surface_use, use, &surface_from(resource)->uses, link)
			edit_mark_dirty(scene, &use->object->resource, DIRTY_COST);
	}
	for_each_dirty (resource, scene, DIRTY_COST | DIRTY_REMOVED) {
		struct object *object = object_from(resource);
		if (!resource_is_surface(resource) &&
			!assess(scene, object, cost_envelope_around(scene, object), screen))
			return false;
	}
	return true;
}

bool edit_check_cost(struct scene *scene, struct account *account, struct fault *fault)
{
	int64_t before = account->paint_cost, screen = screen_area(scene);
	if (!assess_dirty(scene, screen))
		return !fault || FAIL_NO_MEMORY(fault);
	int64_t limit = limit_of(account, screen);
	screen = limit / account->limits->paint;
	return !fault || account->paint_cost <= MAX(before, limit) ||
		FAIL(fault, BLITD_ERROR_LIMIT, "paint",
			"this user's objects could take %lld screens of painting in one frame, and the limit is "
			"%d; hide or remove some, or raise --limit-paint",
			(long long)((account->paint_cost + screen - 1) / screen), account->limits->paint);
}

void costs_undo(struct scene *scene)
{
	const struct old_cost *olds = scene->old_costs.data;
	for (size_t i = scene->old_costs.size / sizeof(*olds); i-- > 0;) {
		object_set_cost(olds[i].object, olds[i].cost);
		/* No envelope is like this one, so its children are looked at again. */
		if (olds[i].object->container)
			olds[i].object->container->envelope = (struct envelope){.scale = -1};
	}
}

static void reassess(struct object *object, struct envelope outer, int64_t screen)
{
	object_set_cost(object, units_of(object, outer, screen));
	struct container *container = object->container;
	if (!container)
		return;
	container->envelope = cost_envelope(object, outer);
	list_for_each (struct object, child, &container->children, sibling_link)
		reassess(child, container->envelope, screen);
}

void costs_follow_views(struct scene *scene)
{
	int64_t screen = screen_area(scene);
	list_for_each (struct object, object, &scene->top_level.children, sibling_link)
		reassess(object, cost_envelope_around(scene, object), screen);
}

int64_t cost_excess(const struct scene *scene, const struct object *object, struct envelope outer)
{
	int64_t units = (int64_t)units_of(object, outer, screen_area(scene)) - object->resource.cost;
	int64_t excess = MAX(units, 0) * COST_UNIT;
	if (object->container) {
		struct envelope inner = cost_envelope(object, outer);
		list_for_each (struct object, child, &object->container->children, sibling_link)
			excess += cost_excess(scene, child, inner);
	}
	return excess;
}
