/* Strings as 8-bit masks. Nothing here is ever read as markup. */
#pragma once

#include "render/pixel/image.h"
#include "util/fault.h"

/* In pixels. */
#define TEXT_MAX_SIZE 2048
#define TEXT_MAX_OUTLINE 64
#define TEXT_MAX_SIDE 16384
#define TEXT_MAX_AREA (4096 * 4096)

/* In bytes. */
#define TEXT_MAX_SEGMENT 256

enum text_task {
	TEXT_RENDER,
	TEXT_MEASURE, /* no masks */
	TEXT_DIVIDE, /* one line of any length, into segments that are rendered on their own */
	TEXT_RENDER_SEGMENT,
	TEXT_RENDER_SEGMENT_RTL,
};

/* Has no padding, so that it can be compared as bytes. */
struct text_style {
	int32_t task; /* enum text_task */
	int32_t size; /* the em, in 24.8 pixels */
	int32_t outline; /* likewise */
	int32_t width; /* to wrap at, or 0 */
	int32_t height, lines; /* wrapped text that passes either ends in an ellipsis; 0 is no limit */
	int32_t align; /* enum blitd_align */
	int32_t flows; /* a layout has given it its width, and needs its natural one */
};

/* All that decides a result. The strings are valid UTF-8, and either may be empty. */
struct text_spec {
	const char *text, *font;
	struct text_style style;
};

struct text_segment {
	uint32_t start, size; /* in bytes */
	int32_t x, width;
};

struct text_result {
	int32_t width, height, baseline, lines;
	int32_t natural_width; /* what it would take if it were not wrapped */
	/* A8, and of one size, which may be 0. The outline also covers the letters. */
	struct image letters, outline;
	int32_t x, y; /* of the masks, from the top left of the text */
	struct text_segment *segments; /* from left to right */
	size_t segment_count;
	bool right_to_left;
	size_t needs; /* unless 0, there is nothing else: setting it takes room for so many bytes */
};

/* Leaves it all zeros. */
void text_result_finish(struct text_result *result);
/* The memory that it holds. */
size_t text_result_size(const struct text_result *result);

/* Returns false, with the fault for a thread that has failed to start with errno. */
bool text_fail_thread(struct fault *fault);
