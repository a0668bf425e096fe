#pragma once

#include "daemon/scene/tree/object.h"

/* Fills a box at the origin, with smooth corners of a 24.8 radius. */
void box_fill(const struct canvas *canvas, struct size size, int32_t radius, struct paint paint);
