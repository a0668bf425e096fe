/* Copies and fills that do not look at what the pixels mean. */
#include <string.h>

#include "render/pixel/convert.h"
#include "render/pixel/format.h"

/* The pixels from `start` to `end` of a row fill whole bytes; those beside them share theirs. */
struct whole_bytes {
	int32_t start, end;
	size_t size;
};

static struct whole_bytes whole_bytes_of(const struct image *image, struct rect area)
{
	uint32_t bits = image->format->bits;
	int32_t step = bits < 8 ? (int32_t)(8 / bits) : 1;
	int32_t start = MIN(ALIGN_UP(area.x0, step), area.x1), end = MAX(area.x1 / step * step, start);
	return (struct whole_bytes){start, end, (size_t)(end - start) * bits / 8};
}

/* One row of a move. The source of a pixel lies `shift` to its right. */
struct move {
	const struct image *to, *from;
	int32_t to_y, from_y, shift;
};

static void move_singly(const struct move *move, int32_t start, int32_t end)
{
	for (int32_t i = 0; i < end - start; i++) {
		int32_t x = move->shift < 0 ? end - 1 - i : start + i;
		image_write(move->to, x, move->to_y, image_read(move->from, x + move->shift, move->from_y));
	}
}

static void move_bytes(const struct move *move, struct whole_bytes whole)
{
	uint8_t *to = image_at(move->to, whole.start, move->to_y);
	const uint8_t *from = image_at(move->from, whole.start + move->shift, move->from_y);
	uint32_t phase = (uint32_t)(whole.start + move->shift) * move->to->format->bits % 8;

	if (phase == 0) {
		memmove(to, from, whole.size);
		return;
	}
	for (size_t i = 0; i < whole.size; i++) {
		size_t at = move->shift < 0 ? whole.size - 1 - i : i;
		to[at] = (uint8_t)(from[at] << phase | from[at + 1] >> (8 - phase));
	}
}

/* Both loops run towards the source, so that an overlap is read before it is written. */
static void move_rows(
	const struct image *to, struct rect area, const struct image *from, int32_t x, int32_t y)
{
	struct whole_bytes whole = whole_bytes_of(to, area);
	int32_t height = rect_height(area);

	for (int32_t i = 0; i < height; i++) {
		int32_t row = area.y0 > y ? height - 1 - i : i;
		struct move move = {to, from, area.y0 + row, y + row, x - area.x0};
		if (move.shift < 0) {
			move_singly(&move, whole.end, area.x1);
			move_bytes(&move, whole);
			move_singly(&move, area.x0, whole.start);
		} else {
			move_singly(&move, area.x0, whole.start);
			move_bytes(&move, whole);
			move_singly(&move, whole.end, area.x1);
		}
	}
}

void move_pixels(
	const struct image *to, struct rect area, const struct image *from, int32_t x, int32_t y)
{
	uint32_t bits = to->format->bits;
	bool same = to->data == from->data;
	if ((bits != 32 && bits != 16) || (same && area.y0 == y)) {
		move_rows(to, area, from, x, y);
		return;
	}

	bool upwards = same && area.y0 > y;
	int32_t first = upwards ? rect_height(area) - 1 : 0;
	ptrdiff_t direction = upwards ? -1 : 1;
	blit_kernel *copy = bits == 32 ? kernels.copy : kernels.copy16;
	copy(image_at(to, area.x0, area.y0 + first), (ptrdiff_t)to->pitch * direction,
		image_at(from, x, y + first), (ptrdiff_t)from->pitch * direction, rect_width(area),
		rect_height(area));
}

/* Sixteen pixels are a whole number of vectors. */
static void fill24(const struct image *to, struct rect area, uint32_t pixel)
{
	uint8_t pattern[48];
	size_t size = (size_t)rect_width(area) * 3;
	for (size_t at = 0; at < MIN(size, sizeof(pattern)); at += 3)
		pixel_store(pattern + at, 3, pixel);

	for (int32_t y = area.y0; y < area.y1; y++) {
		uint8_t *row = image_at(to, area.x0, y);
		size_t at = 0;
		for (; at + sizeof(pattern) <= size; at += sizeof(pattern))
			memcpy(row + at, pattern, sizeof(pattern));
		memcpy(row + at, pattern, size - at);
	}
}

static void fill_small(const struct image *to, struct rect area, uint32_t pixel)
{
	struct whole_bytes whole = whole_bytes_of(to, area);
	uint32_t mask = (1U << to->format->bits) - 1, byte = (pixel & mask) * (255 / mask);

	for (int32_t y = area.y0; y < area.y1; y++) {
		for (int32_t x = area.x0; x < whole.start; x++)
			image_write(to, x, y, pixel);
		memset(image_at(to, whole.start, y), (int)byte, whole.size);
		for (int32_t x = whole.end; x < area.x1; x++)
			image_write(to, x, y, pixel);
	}
}

void fill_odd_pixels(const struct image *to, struct rect area, uint32_t pixel)
{
	if (to->format->bits == 24)
		fill24(to, area, pixel);
	else
		fill_small(to, area, pixel);
}
