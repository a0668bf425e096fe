#include "util/rect_log.h"

#include <string.h>

#include "util/inline.h"

ALWAYS_INLINE void append(
	struct rect_log *log, const struct rect *rects, size_t count, struct rect around)
{
	/* The first rectangle is often a clear, which covers all that follows. */
	if (log->overflowed ||
		(log->rects.size && rect_contains(*(struct rect *)log->rects.data, around)))
		return;
	bool fits = log->rects.size / sizeof(*rects) + count <= RECT_LOG_MAX;
	struct rect *slots = fits ? buffer_add(&log->rects, count * sizeof(*rects)) : NULL;
	if (slots)
		memcpy(slots, rects, count * sizeof(*rects));
	else
		log->overflowed = true;
}

void rect_log_add(struct rect_log *log, struct rect rect)
{
	if (!rect_contains(log->bounds, rect))
		log->bounds = rect_union(log->bounds, rect);
	if (rect_equal(log->bounds, rect)) {
		log->rects.size = 0;
		log->overflowed = false;
	}
	append(log, &rect, 1, rect);
}

void rect_log_add_all(struct rect_log *log, const struct rect *rects, size_t count)
{
	if (count == 1) {
		rect_log_add(log, *rects);
		return;
	}
	struct rect around = rects[0];
	for (const struct rect *rect = rects + 1; rect < rects + count; rect++)
		around = (struct rect){MIN(around.x0, rect->x0), MIN(around.y0, rect->y0),
			MAX(around.x1, rect->x1), MAX(around.y1, rect->y1)};
	log->bounds = rect_union(log->bounds, around);
	append(log, rects, count, around);
}

const struct rect *rect_log_get(const struct rect_log *log, size_t *count)
{
	*count = log->overflowed ? 1 : log->rects.size / sizeof(struct rect);
	return log->overflowed ? &log->bounds : log->rects.data;
}

void rect_log_clear(struct rect_log *log)
{
	buffer_clear(&log->rects);
	*log = (struct rect_log){.rects = log->rects};
}

void rect_log_finish(struct rect_log *log)
{
	buffer_finish(&log->rects);
	*log = (struct rect_log){0};
}
