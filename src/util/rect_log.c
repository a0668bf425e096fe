#include "util/rect_log.h"

void rect_log_add(struct rect_log *log, struct rect rect)
{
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
