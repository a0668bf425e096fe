/* The rectangles that were changed, in order. All zeros is an empty log. */
#pragma once

#include "util/buffer.h"
#include "util/rect.h"

#define RECT_LOG_MAX 65536

struct rect_log {
	struct buffer rects;
	struct rect bounds;
	bool overflowed; /* too many, or no memory: only `bounds` is known */
};

/* `rect` may not be empty. Cannot fail. */
void rect_log_add(struct rect_log *log, struct rect rect);
/* The same for one or more. */
void rect_log_add_all(struct rect_log *log, const struct rect *rects, size_t count);

/* The rectangles, which may overlap; after an overflow, just their bounds. */
const struct rect *rect_log_get(const struct rect_log *log, size_t *count);

void rect_log_clear(struct rect_log *log);
void rect_log_finish(struct rect_log *log);
