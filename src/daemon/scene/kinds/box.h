#pragma once

#include "daemon/scene/tree/object.h"

/* Fills a box at the origin, with smooth corners of a 24.8 radius. */
void box_fill(const struct canvas *canvas, struct size size, int32_t radius, struct paint paint);

/* The cost of a kind that paints each pixel of its box once. */
int64_t box_cost(const struct object *object, const struct costing *costing);
