/* Strings as ink. */
#pragma once

#include "render/pixel/image.h"
#include "util/fault.h"

/* In pixels. */
#define TEXT_MAX_SIZE 2048
#define TEXT_MAX_OUTLINE 64
#define TEXT_MAX_SPACING 256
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
	TEXT_FIND_FONT, /* no result; it fails if the font would fall back */
};

static inline bool text_task_is_segment(int32_t task)
{
	return task == TEXT_RENDER_SEGMENT || task == TEXT_RENDER_SEGMENT_RTL;
}

/* Has no padding, so that it can be compared as bytes. */
struct text_style {
	int32_t task; /* enum text_task */
	int32_t size; /* the em, in 24.8 pixels */
	int32_t outline; /* likewise */
	int32_t width; /* to wrap at, or 0 */
	int32_t height, lines; /* wrapped text that passes either ends in an ellipsis; 0 is no limit */
	int32_t align; /* enum blitd_align */
	int32_t flows; /* it may be wrapped or shrunk, in a layout that needs its natural width */
	int32_t min_size; /* to which `size` may shrink so that all the text fits, or 0 */
	int32_t fit_height; /* that it must then fit in, or 0 */
	int32_t line_height; /* in 16.16 ems, or 0 for the font's own */
	int32_t letter_spacing; /* in 24.8 pixels */
	int32_t markup; /* 0 for plain text, or the 16.16 scale of the lengths in its markup */
	int16_t tabular, sharp; /* 0 or 1 */
};

/* All that decides a result. The strings are valid UTF-8, and either may be empty. */
struct text_spec {
	const char *text, *font;
	struct text_style style;
};

struct text_segment {
	uint32_t start; /* of its text, in the result's `strings` */
	int32_t x, width;
};

struct text_result {
	int32_t width, height, baseline, lines;
	int32_t natural_width; /* if it were neither wrapped nor shrunk; otherwise only with `flows` */
	struct image letters; /* as in render/pixel/ink.h; its size may be 0 */
	struct image outline; /* A8, and covers the letters too; absent if it would equal them */
	int32_t x, y; /* of the masks, from the top left of the text */
	struct text_segment *segments; /* from left to right */
	size_t segment_count;
	char *strings;
	size_t strings_size;
	bool right_to_left;
	size_t needs; /* unless 0, there is nothing else: setting it takes room for so many bytes */
};

/* Leaves it all zeros. */
void text_result_finish(struct text_result *result);
/* The memory that it holds. */
size_t text_result_size(const struct text_result *result);

/* Returns false, with the fault for a thread that has failed to start with errno. */
bool text_fail_thread(struct fault *fault);
