/* A shorter way through the interpreter for filled rectangles that follow one another. */
#pragma once

#include "render/batch/primitives.h"

#define FILLS_HEADER wire_primitive_header(WIRE_PRIMITIVE_RECT, sizeof(struct primitive_rect))

/* Whether it is a `rect` with no style, in which primitive_check() would find no fault. */
static inline bool fills_sure_to_pass(const uint32_t *header, size_t room)
{
	if (*header != FILLS_HEADER || room < sizeof(struct primitive_rect))
		return false;
	const struct wire_paint *paint = wire_paint_of(header);
	return !paint->style && paint->blend < WIRE_BLEND_COUNT && paint->cap < WIRE_CAP_COUNT &&
		paint->join < WIRE_JOIN_COUNT;
}

/*
 * Each draws whole rectangles for as long as they are small and plain and the budget pays for them,
 * and counts them. It may draw none, and leaves the next to primitive_run().
 */

/* From a checked `rect`, with `room` bytes of its batch left. */
size_t fills_of_singles(const struct primitive_rect *first, size_t room, struct runner *runner,
	const struct rect *clip);

/* Of a checked run, from its element `first` up to `end`. */
size_t fills_of_run(const struct primitive_rects *run, size_t first, size_t end,
	struct runner *runner, const struct rect *clip);
