/*
 * The colour cube is cut into cells, and each lists the few entries that can be nearest somewhere
 * in it. An entry is left out if the one nearest the cell's centre beats it at every corner: the
 * difference of two squared distances is linear, so it then loses everywhere between them.
 */
#include "render/pixel/color_map.h"

#include <stdlib.h>

#include "render/pixel/color.h"
#include "render/pixel/kernels.h"

#define CELL_SIDE 16
#define CELLS 4096
#define EXACT_BITS 10

struct color_map {
	uint32_t colors[256]; /* without alpha */
	int16_t nudges[64][3]; /* for each threshold and channel */
	uint16_t exact[1 << EXACT_BITS]; /* a hash table of indices plus 1 */
	uint32_t starts[CELLS + 1]; /* of each cell's candidates */
	uint8_t candidates[];
};

/* The entries that do not repeat an earlier one. */
struct entries {
	uint32_t colors[256], count;
	uint8_t indices[256];
};

static inline int32_t channel_of(uint32_t color, int channel)
{
	return (int32_t)(color >> 8 * channel & 0xff);
}

static inline uint32_t cell_of(uint32_t color)
{
	return (color >> 12 & 0xf00) | (color >> 8 & 0xf0) | (color >> 4 & 0xf);
}

/* The slot of `exact` that holds a colour, or the empty one where it belongs. */
static inline size_t slot_of(const struct color_map *map, uint32_t color)
{
	size_t slot = color * 0x9e3779b1 >> (32 - EXACT_BITS);
	while (map->exact[slot] && map->colors[map->exact[slot] - 1] != color)
		slot = (slot + 1) % LENGTH(map->exact);
	return slot;
}

static void list_entries(
	struct color_map *map, const struct color_table *table, struct entries *entries)
{
	for (uint16_t i = 0; i < table->count; i++) {
		map->colors[i] = table->colors[i] & ~COLOR_ALPHA;
		size_t slot = slot_of(map, map->colors[i]);
		if (!map->exact[slot]) {
			map->exact[slot] = i + 1;
			entries->colors[entries->count] = map->colors[i];
			entries->indices[entries->count++] = (uint8_t)i;
		}
	}
}

static inline bool loses_everywhere(uint32_t color, uint32_t rival, uint32_t corner)
{
	int32_t least = 0;
	for (int channel = 0; channel < 3; channel++) {
		int32_t own = channel_of(color, channel), other = channel_of(rival, channel);
		int32_t kindest = channel_of(corner, channel) + (own > other ? CELL_SIDE - 1 : 0);
		least += (own - other) * (own + other - 2 * kindest);
	}
	return least > 0;
}

static void list_candidates(struct color_map *map, const struct entries *entries)
{
	uint32_t count = 0;
	for (uint32_t cell = 0; cell < CELLS; cell++) {
		uint32_t corner = (cell & 0xf00) << 12 | (cell & 0xf0) << 8 | (cell & 0xf) << 4;
		uint32_t centre = corner + CELL_SIDE / 2 * 0x10101;
		uint32_t rival = entries->colors[kernels.nearest(entries->colors, entries->count, centre)];
		for (uint32_t i = 0; i < entries->count; i++) {
			if (!loses_everywhere(entries->colors[i], rival, corner))
				map->candidates[count++] = entries->indices[i];
		}
		map->starts[cell + 1] = count;
	}
}

/* The mean distance from an entry to the closest that differs from it most in this channel. */
static int32_t usual_step(const struct entries *entries, int channel)
{
	int32_t sum = 0, count = 0;
	for (uint32_t i = 0; i < entries->count; i++) {
		int32_t least = 256;
		for (uint32_t j = 0; j < entries->count; j++) {
			int32_t gaps[3];
			for (int c = 0; c < 3; c++)
				gaps[c] =
					abs(channel_of(entries->colors[i], c) - channel_of(entries->colors[j], c));
			if (i != j && gaps[channel] == MAX(MAX(gaps[0], gaps[1]), gaps[2]))
				least = MIN(least, gaps[channel]);
		}
		if (least < 256) {
			sum += least;
			count++;
		}
	}
	return count ? sum / count : 0;
}

struct color_map *color_map_create(const struct color_table *table)
{
	struct color_map *map = malloc(sizeof(*map) + (size_t)CELLS * table->count);
	if (!map)
		return NULL;
	memset(map, 0, sizeof(*map));

	struct entries entries = {0};
	list_entries(map, table, &entries);
	list_candidates(map, &entries);
	for (int channel = 0; channel < 3; channel++) {
		int32_t step = usual_step(&entries, channel);
		for (int32_t threshold = 0; threshold < 64; threshold++)
			map->nudges[threshold][channel] = (int16_t)((2 * threshold - 63) * step / 128);
	}

	struct color_map *trimmed = realloc(map, sizeof(*map) + map->starts[CELLS]);
	return trimmed ? trimmed : map;
}

void color_map_destroy(struct color_map *map)
{
	free(map);
}

static inline uint8_t nearest(const struct color_map *map, uint32_t color)
{
	uint32_t cell = cell_of(color), start = map->starts[cell], end = map->starts[cell + 1];
	if (end - start == 1)
		return map->candidates[start];

	uint32_t best = UINT32_MAX;
	for (uint32_t i = start; i < end; i++) {
		uint32_t index = map->candidates[i];
		uint32_t rank = color_distance(map->colors[index], color) << 8 | index;
		best = MIN(best, rank);
	}
	return (uint8_t)best;
}

static inline uint8_t dithered(const struct color_map *map, uint32_t color, uint8_t threshold)
{
	uint16_t exact = map->exact[slot_of(map, color)];
	if (exact)
		return (uint8_t)(exact - 1);

	uint32_t moved = 0;
	for (int channel = 0; channel < 3; channel++) {
		int32_t value = channel_of(color, channel) + map->nudges[threshold][channel];
		moved |= (uint32_t)CLAMP(value, 0, 255) << 8 * channel;
	}
	return nearest(map, moved);
}

/* A flat run repeats its answers, with the period of the thresholds. */
void color_map_row(const struct color_map *map, uint8_t *to, const uint32_t *colors, int32_t width,
	const uint8_t *thresholds)
{
	uint8_t recent[DITHER_PERIOD];
	int32_t period = thresholds ? DITHER_PERIOD : 1;

	for (int32_t x = 0; x < width; x++) {
		int32_t phase = x & (period - 1);
		if (x < period || colors[x] != colors[x - period]) {
			uint32_t color = colors[x] & ~COLOR_ALPHA;
			recent[phase] =
				thresholds ? dithered(map, color, thresholds[phase]) : nearest(map, color);
		}
		to[x] = recent[phase];
	}
}
