#include "daemon/output/compose/shadow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "daemon/output/compose/job.h"
#include "render/pixel/reshape.h"

struct shadow *shadow_create(int32_t width, int32_t height)
{
	struct shadow *shadow = calloc(1, sizeof(*shadow));
	if (!shadow)
		return NULL;
	shadow->image = (struct image){NULL, block_pitch(width), width, height, FORMAT(XRGB8888)};
	void *pixels = mmap(NULL, image_size(&shadow->image), PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pixels != MAP_FAILED) {
		shadow->image.data = pixels;
		if (tiles_init(&shadow->dirty, width, height))
			shadow->rects = calloc(shadow->dirty.count, sizeof(*shadow->rects));
	}
	if (shadow->rects)
		return shadow;
	shadow_destroy(shadow);
	return NULL;
}

void shadow_destroy(struct shadow *shadow)
{
	if (!shadow)
		return;
	if (shadow->image.data)
		munmap(shadow->image.data, image_size(&shadow->image));
	tiles_finish(&shadow->dirty);
	free(shadow->rects);
	free(shadow);
}

static uint32_t *canvas_at(const struct canvas *canvas, int32_t x, int32_t y)
{
	return (uint32_t *)image_at(canvas->image, x + canvas->dx, y + canvas->dy);
}

static void clear_bars(const struct canvas *canvas, struct rect frame)
{
	struct rect clip = canvas->clip;
	int32_t left = CLAMP(frame.x0, clip.x0, clip.x1), right = CLAMP(frame.x1, clip.x0, clip.x1);
	for (int32_t y = clip.y0; y < clip.y1; y++) {
		int32_t end = y < frame.y0 || y >= frame.y1 ? right : left;
		memset(canvas_at(canvas, clip.x0, y), 0, (size_t)(end - clip.x0) * sizeof(uint32_t));
		memset(canvas_at(canvas, right, y), 0, (size_t)(clip.x1 - right) * sizeof(uint32_t));
	}
}

/* The columns of the picture, doubled if need be, that make one run of the frame's. */
struct run {
	int32_t first; /* even, if doubled */
	int32_t count;
	bool consecutive;
	int32_t offsets[BLOCK_WIDTH + 1]; /* from `first` */
};

/* A column past the end of the frame repeats the last. */
static void run_init(struct run *run, const struct mapping *mapping, int32_t x, int32_t count)
{
	int32_t length = rect_width(mapping->frame), width = mapping->width << mapping->doubled;
	run->first = mapping_sample(x, width, length) >> mapping->doubled << mapping->doubled;
	run->count = count;
	run->consecutive = width == length && x + count <= length;
	run->offsets[0] = mapping_sample(x, width, length) - run->first;
	for (int32_t i = 1; i < count; i++)
		run->offsets[i] = run->consecutive
			? run->offsets[0] + i
			: mapping_sample(MIN(x + i, length - 1), width, length) - run->first;
}

/* With `smooth`, the run has one column more than is written. */
static void show_row(uint32_t *to, const struct image *picture, const struct run *run, int32_t y,
	bool doubled, bool smooth)
{
	uint32_t twice[BLOCK_WIDTH + 4], picked[BLOCK_WIDTH + 1];
	const uint32_t *from = twice;
	if (doubled)
		row_scale2x(
			twice, picture, run->first / 2, (run->first + run->offsets[run->count - 1]) / 2 + 1, y);
	else
		from = (const uint32_t *)image_at(picture, run->first, y);

	if (!run->consecutive)
		row_pick(smooth ? picked : to, from, run->offsets, run->count);
	else if (!smooth)
		memcpy(to, from + run->offsets[0], (size_t)run->count * sizeof(*to));
	if (smooth)
		row_smooth(to, run->consecutive ? from + run->offsets[0] : picked, run->count - 1);
}

void shadow_show(const struct shadow *shadow, const struct mapping *mapping, bool smooth,
	const struct canvas *canvas)
{
	struct rect frame = mapping->frame, area = rect_intersect(canvas->clip, frame);
	if (!rect_equal(area, canvas->clip))
		clear_bars(canvas, frame);
	if (rect_empty(area))
		return;

	struct run run;
	run_init(&run, mapping, area.x0 - frame.x0, rect_width(area) + smooth);
	int32_t height = mapping->height << mapping->doubled, previous = -1;
	for (int32_t y = area.y0; y < area.y1; y++) {
		uint32_t *to = canvas_at(canvas, area.x0, y);
		int32_t row = mapping_sample(y - frame.y0, height, rect_height(frame));
		if (row == previous)
			memcpy(to, canvas_at(canvas, area.x0, y - 1), rect_width(area) * sizeof(*to));
		else
			show_row(to, &shadow->image, &run, row, mapping->doubled, smooth);
		previous = row;
	}
}

struct rect shadow_reach(const struct mapping *mapping, bool smooth, struct rect logical)
{
	if (mapping->doubled)
		logical = (struct rect){MAX(logical.x0 - 1, 0), MAX(logical.y0 - 1, 0),
			MIN(logical.x1 + 1, mapping->width), MIN(logical.y1 + 1, mapping->height)};
	struct rect area = mapping_scale(mapping, logical);
	area.x0 = MAX(area.x0 - smooth, mapping->frame.x0);
	return mapping_rotate(mapping, area);
}
