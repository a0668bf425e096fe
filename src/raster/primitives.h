/* What the interpreter needs to know of each primitive. */
#pragma once

#include "raster/batch.h"

struct checker {
	const struct wire_format *target;
	batch_resolver *resolve;
	void *data;
	struct fault *fault;
};

struct runner {
	const struct image *const *images;
	const struct canvas *canvas;
	struct rect_log *damage; /* or NULL */
	int64_t budget;
};

/* Each is given the primitive's struct. */
struct primitive_ops {
	/* NULL if every value is good. */
	bool (*check)(void *primitive, const struct checker *checker);
	/* Around all that it can draw. */
	struct rect (*bounds)(const void *primitive, const struct runner *runner);
	/*
	 * Draws what lies in `area`, a visible part of the bounds, then reports the damage and pays
	 * from the budget. NULL if the primitive makes its bounds the clip instead.
	 */
	void (*draw)(const void *primitive, struct runner *runner, const struct rect *area);
	/* Whether its lowest band must be drawn first. NULL if that is never so. */
	bool (*upwards)(const void *primitive, const struct runner *runner);
};

extern const struct primitive_ops primitive_ops[WIRE_PRIMITIVE_COUNT];
