#include "daemon/scene/tree/geometry.h"

static int32_t in_proportion(int32_t side, int32_t from, int32_t to)
{
	return (int32_t)CLAMP(((int64_t)side * to + from / 2) / from, 1, OBJECT_REACH);
}

struct rect fit_content(struct size content, struct size box, enum blitd_fit fit)
{
	if (content.width <= 0 || content.height <= 0 || box.width <= 0 || box.height <= 0)
		return (struct rect){0};
	struct size size = box;
	int32_t times = MIN(box.width / content.width, box.height / content.height);
	bool wider = (int64_t)content.width * box.height > (int64_t)box.width * content.height;
	if (fit == BLITD_FIT_INTEGER && times > 0)
		size = (struct size){content.width * times, content.height * times};
	else if (fit != BLITD_FIT_STRETCH && wider == (fit == BLITD_FIT_COVER))
		size.width = in_proportion(content.width, content.height, box.height);
	else if (fit != BLITD_FIT_STRETCH)
		size.height = in_proportion(content.height, content.width, box.width);
	return rect_at(
		(box.width - size.width) / 2, (box.height - size.height) / 2, size.width, size.height);
}
