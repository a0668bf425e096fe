/* Every object can hold children. A group can also give them coordinates of their own. */
#include "daemon/scene/kinds/kinds.h"

static int32_t ratio(int32_t pixels, int32_t units)
{
	return (int32_t)MIN(((int64_t)pixels * NUMBER_ONE + units / 2) / units, INT32_MAX);
}

static void group_arrange(const struct object *object, struct geometry *geometry)
{
	const union slot *logical = object_value(object, BLITD_PROPERTY_LOGICAL_SIZE);
	if (!logical)
		return;
	const union slot *fit = object_value(object, BLITD_PROPERTY_FIT);
	struct size units = {logical->word[0], logical->word[1]};
	struct rect area = fit_content(units, geometry->size, fit ? fit->word[0] : BLITD_FIT_CONTAIN);
	geometry->clip = rect_intersect(geometry->clip, rect_intersect(geometry->inner.area, area));
	geometry->inner = (struct parent_box){.area = area,
		.scale = {ratio(rect_width(area), units.width), ratio(rect_height(area), units.height)}};
}

const struct object_impl group_impl = {.arrange = group_arrange};
