/* Finds the text that an open edit affects, by working out geometry ahead of time. */
#include "daemon/scene/edit/edit.h"
#include "daemon/scene/kinds/drawing/drawing.h"
#include "daemon/scene/kinds/text/text.h"
#include "daemon/scene/private.h"

/* While its size is being animated, a label needs something new at each try. */
#define MAX_RETRIES 8

static bool may_have_text(const struct text_hold *hold, const struct object *object)
{
	return object->resource.kind == BLITD_KIND_TEXT ||
		object->resource.kind == BLITD_KIND_DRAWING ||
		(hold->account->layouts && object_has_children(object));
}

/* Children that the edit has marked dirty get a visit of their own. */
static bool visit(struct text_hold *hold, const struct object *object,
	const struct parent_box *outer, struct fault *fault)
{
	struct geometry geometry;
	object_locate(object, outer, &geometry);
	if (object->resource.kind == BLITD_KIND_TEXT &&
		!text_request(hold, object, outer, geometry.scale, fault))
		return false;
	if (object->resource.kind == BLITD_KIND_DRAWING)
		drawing_request_text(hold, object, geometry.scale);
	const struct object_impl *impl = object_wanted_impl(object);
	const struct container *container = object->container;
	if (!container ||
		(impl == object_impl(object) && !impl->hold &&
			parent_box_equal(&container->inner, &geometry.inner)))
		return true;
	list_for_each (struct object, child, &container->children, sibling_link)
		if (!(child->resource.dirty & (DIRTY_UPDATE | DIRTY_REMOVED)) &&
			may_have_text(hold, child) && !visit(hold, child, &geometry.inner, fault))
			return false;
	return true;
}

bool edit_request_text(struct text_hold *hold, struct fault *fault)
{
	if (hold->retries > MAX_RETRIES)
		return true;
	for_each_dirty (resource, hold->scene, DIRTY_UPDATE) {
		if (!may_have_text(hold, object_from(resource)) || edit_is_gone(resource))
			continue;
		struct parent_box outer = object_wanted_parent_box(hold->scene, object_from(resource));
		if (!visit(hold, object_from(resource), &outer, fault))
			return false;
	}
	return true;
}
