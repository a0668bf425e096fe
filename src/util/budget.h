/*
 * Work that is done in slices, so that the loop is never held up for long.
 *
 * A function that takes a `budget` works while that is above 0, and takes off it what each step
 * costs. It is called again until it says that it is done. Costs are counted in pixels drawn, of
 * which a desktop processor manages about four in a nanosecond.
 */
#pragma once

#include <stdint.h>

#define BUDGET_MOST (INT64_MAX / 2)
/* For a caller that cannot come back later. */
#define UNLIMITED (&(int64_t){BUDGET_MOST})

/* Has the caller give way, so that a large step which cannot be cut gets a slice to itself. */
static inline void budget_end_slice(int64_t *budget)
{
	if (*budget < BUDGET_MOST / 2)
		*budget = -BUDGET_MOST / 2;
}

/*
 * Costs are rough, so whoever has a clock gives out this much at a time, and looks at it between.
 */
#define BUDGET_STEP (512 << 10)

/* For each byte of memory that is touched for the first time, or given back to the kernel. */
#define PAGING_COST 2

/* From work that can fail. The rest returns whether it is done. */
enum work {
	WORK_DONE,
	WORK_LEFT,
	WORK_FAILED, /* with a fault */
};
