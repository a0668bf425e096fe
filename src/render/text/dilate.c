/*
 * Two sweeps hand each pixel the nearest ink that its neighbours know of, so the time does not grow
 * with the radius. Faint ink counts as further away, by up to a pixel, which keeps edges smooth.
 */
#include "render/text/dilate.h"

#include <math.h>
#include <stdlib.h>

#include "render/text/text.h"
#include "util/fixed.h"

/* No offset that is handed on is longer. */
#define REACH (TEXT_MAX_OUTLINE + 3)

struct nearest {
	int8_t dx, dy;
	uint16_t distance; /* 24.8 */
};

_Static_assert(sizeof(struct nearest) == DILATE_BYTES, "callers make room by it");

struct field {
	struct nearest *cells; /* with a border of one */
	ptrdiff_t pitch;
	int32_t limit; /* of a distance that shows */
	uint16_t lengths[REACH][REACH];
};

static inline void learn(const struct field *field, struct nearest *cell, int x, int y)
{
	struct nearest other = cell[y * field->pitch + x];
	if (other.distance >= MIN(field->limit, cell->distance))
		return;
	int dx = other.dx + x, dy = other.dy + y;
	int distance = other.distance - field->lengths[abs(other.dy)][abs(other.dx)] +
		field->lengths[abs(dy)][abs(dx)];
	if (distance < cell->distance)
		*cell = (struct nearest){(int8_t)dx, (int8_t)dy, (uint16_t)distance};
}

static struct nearest *row_of(const struct field *field, int32_t y)
{
	return field->cells + (y + 1) * field->pitch + 1;
}

/* Learns from the row at `side`, -1 or 1, and then along the row both ways. */
static void sweep(const struct field *field, struct nearest *row, int32_t width, int side)
{
	for (int32_t x = 0; x < width; x++) {
		learn(field, &row[x], 0, side);
		learn(field, &row[x], -1, side);
		learn(field, &row[x], 1, side);
		learn(field, &row[x], -1, 0);
	}
	for (int32_t x = width; x-- > 0;)
		learn(field, &row[x], 1, 0);
}

bool dilate(const struct image *to, const struct image *from, int32_t radius)
{
	struct field field = {.pitch = from->width + 2, .limit = radius + COORD_ONE};
	size_t count = (size_t)field.pitch * (size_t)(from->height + 2);
	field.cells = calloc(count, sizeof(*field.cells));
	if (!field.cells)
		return false;
	for (size_t i = 0; i < count; i++)
		field.cells[i].distance = UINT16_MAX;
	for (int y = 0; y < radius / COORD_ONE + 3; y++)
		for (int x = 0; x < radius / COORD_ONE + 3; x++)
			field.lengths[y][x] = (uint16_t)lround(sqrt(x * x + y * y) * COORD_ONE);

	for (int32_t y = 0; y < from->height; y++) {
		const uint8_t *ink = image_at(from, 0, y);
		struct nearest *row = row_of(&field, y);
		for (int32_t x = 0; x < from->width; x++)
			if (ink[x])
				row[x].distance = 255 - ink[x];
		sweep(&field, row, from->width, -1);
	}
	for (int32_t y = from->height; y-- > 0;) {
		uint8_t *out = image_at(to, 0, y);
		struct nearest *row = row_of(&field, y);
		sweep(&field, row, from->width, 1);
		for (int32_t x = 0; x < from->width; x++)
			out[x] = (uint8_t)CLAMP(field.limit - row[x].distance, 0, 255);
	}
	free(field.cells);
	return true;
}
