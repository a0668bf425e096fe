#include "util/rect_log.h"

#include "util/inline.h"

ALWAYS_INLINE void add(struct rect_log *log, struct rect rect)
{
	if (!rect_contains(log->bounds, rect))
		log->bounds = rect_union(log->bounds, rect);
	if (rect_equal(log->bounds, rect)) {
		log->rects.size = 0;
		log->overflowed = false;
	}
	/* The first rectangle is often a clear, which covers all that follows. */
	if (log->overflowed ||
		(log->rects.size && rect_contains(*(struct rect *)log->rects.data, rect)))
		return;
	bool full = log->rects.size == RECT_LOG_MAX * sizeof(rect);
	struct rect *slot = full ? NULL : buffer_add(&log->rects, sizeof(rect));
	if (slot)
		*slot = rect;
	else
		log->overflowed = true;
}

void rect_log_add(struct rect_log *log, struct rect rect)
{
	add(log, rect);
}

void rect_log_add_all(struct rect_log *log, const struct rect *rects, size_t count)
{
	for (size_t i = 0; i < count; i++)
		add(log, rects[i]);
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
