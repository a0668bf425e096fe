/* Subpaths of lines and cubic curves, which are cut into lines to be drawn. */
#pragma once

#include "render/path/path.h"

struct __attribute__((may_alias)) step {
	int32_t role; /* enum blitd_step */
	int32_t x, y;
};

struct curves {
	const struct step *steps;
	size_t count;
	int32_t stroke; /* 0 fills */
};

static inline struct curves curves_of(const struct primitive_path *wire)
{
	return (struct curves){(const struct step *)wire->steps,
		(wire_primitive_size(wire->header) - sizeof(*wire)) / sizeof(struct step), wire->stroke};
}

/* Whether the steps are in a good order, and few enough. The rest need that. */
bool curves_check(const struct curves *curves, struct fault *fault);

/* At least as many as curves_flatten() gives. */
size_t curves_point_count(const struct curves *curves);

/* Around its control points, and so around all that it draws. */
struct rect curves_bounds(const struct curves *curves, const struct paint *paint);

/* The result lies in the calling thread's workspace, until it calls this again. */
struct path curves_flatten(const struct curves *curves);
