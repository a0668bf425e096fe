/* The interpreter of packed primitives. */
#pragma once

#include "render/shape/raster.h"
#include "util/fault.h"
#include "util/rect_log.h"

struct batch {
	void *data; /* aligned to 4 */
	size_t size;
	const struct image *const *images; /* by slot */
	uint8_t *spare; /* as large as the target's pixels, if batch_needs_spare(); else NULL */
	uint32_t text_count; /* of its text primitives, as batch_check() found */
};

/* Turns the id of a surface into a slot of `images`, in place, or fails with a fault. */
typedef bool batch_resolver(void *data, uint32_t *surface, struct fault *fault);

/*
 * Checks a client's bytes for drawing into the format `target`, and resolves their surfaces. Only a
 * checked batch may be run.
 */
bool batch_check(struct batch *batch, const struct wire_format *target, batch_resolver *resolve,
	void *data, struct fault *fault);

/* Whether a blit of a checked batch must copy its source aside before drawing over it. */
bool batch_needs_spare(const struct batch *batch, const struct canvas *canvas);

/* How far one primitive has run. All zeros is its start. */
struct batch_progress {
	uint32_t element; /* of a run */
	int32_t rows;
};

/* How far a batch has run. */
struct batch_cursor {
	size_t offset;
	struct batch_progress progress; /* of the primitive at `offset` */
	struct rect clip; /* as the batch has set it */
};

#define BATCH_START ((struct batch_cursor){.clip = RECT_EVERYWHERE})

/*
 * Draws from the cursor on, taking about the pixels touched from `budget`, and returns whether the
 * batch is done. When the budget runs out it stops, inside a large primitive if need be, having
 * made some progress. `damage`, unless NULL, gains rectangles of the image that cover every change.
 */
bool batch_run(const struct batch *batch, struct batch_cursor *cursor, const struct canvas *canvas,
	struct rect_log *damage, int64_t *budget);

/* Whether it is a `gradient` or a `radial`, either of which is a struct primitive_gradient. */
static inline bool primitive_is_gradient(const void *primitive)
{
	uint32_t opcode = wire_primitive_opcode(*(const uint32_t *)primitive);
	return opcode == WIRE_PRIMITIVE_GRADIENT || opcode == WIRE_PRIMITIVE_RADIAL;
}
