/* A picture cut into three rows of three, whose corners keep their size as the rest stretches. */
#pragma once

#include "daemon/scene/tree/object.h"

/* Across, then down; the left or top, then the right or bottom. */
struct borders {
	uint16_t pixels[2][2];
};

struct nine_patch_part {
	struct rect from; /* in the surface */
	struct rect to; /* in the box */
	uint8_t edges; /* enum edges: those that it shares with the box */
};

/* Where a sprite's `slice` cuts its crop, which is not empty, and how wide that shows. */
void nine_patch_measure(const struct object *sprite, const struct geometry *geometry,
	struct rect crop, struct borders *cut, struct borders *shown);

/* Fills in the parts that show, which cover the box exactly, and counts them. */
size_t nine_patch_parts(struct rect crop, struct borders cut, struct size box, struct borders shown,
	uint8_t mirror, struct nine_patch_part parts[static 9]);
