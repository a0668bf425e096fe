/* Finds the text that an open edit affects, by working out sites ahead of time. */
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
		(hold->account->layouts && object->annex->container && object->annex->container->count);
}

/* Children that the edit has touched get a visit of their own. */
static bool visit(struct text_hold *hold, const struct object *object, const struct frame *outer,
	struct fault *fault)
{
	struct site site;
	object_locate(object, outer, &site);
	if (object->resource.kind == BLITD_KIND_TEXT &&
		!text_request(hold, object, outer, site.scale, fault))
		return false;
	if (object->resource.kind == BLITD_KIND_DRAWING)
		drawing_request_text(hold, object, site.scale);
	const struct object_impl *impl = object_wanted_impl(object);
	const struct container *container = object->annex->container;
	if (!container ||
		(impl == object_impl(object) && !impl->hold && frame_equal(&container->frame, &site.inner)))
		return true;
	list_for_each (struct object, child, &container->children, sibling_link)
		if (!(child->resource.touched & (TOUCH_UPDATE | TOUCH_REMOVED)) &&
			may_have_text(hold, child) && !visit(hold, child, &site.inner, fault))
			return false;
	return true;
}

bool edit_request_text(struct text_hold *hold, struct fault *fault)
{
	if (hold->retries > MAX_RETRIES)
		return true;
	for_each_touched (resource, hold->scene, TOUCH_UPDATE) {
		if (!may_have_text(hold, object_from(resource)) || edit_is_gone(resource))
			continue;
		struct frame outer = object_wanted_frame(hold->scene, object_from(resource));
		if (!visit(hold, object_from(resource), &outer, fault))
			return false;
	}
	return true;
}
