/* Finds the nearest entry of a palette quickly. Alpha is ignored throughout. */
#pragma once

#include "render/pixel/image.h"

struct color_map;

/*
 * Returns NULL if out of memory. The map keeps no reference to `table` and never changes, so any
 * number of threads may use it.
 */
struct color_map *color_map_create(const struct color_table *table);
void color_map_destroy(struct color_map *map);

/*
 * Gives each colour the lowest index at the least squared distance. `thresholds`, unless NULL, are
 * DITHER_PERIOD values from 0 to 63 that repeat along the row. A colour that is not in the palette
 * is then moved first, by up to half the palette's usual step in each channel.
 */
void color_map_row(const struct color_map *map, uint8_t *to, const uint32_t *colors, int32_t width,
	const uint8_t *thresholds);
