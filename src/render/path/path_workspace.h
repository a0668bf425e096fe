/*
 * The working memory of paths, one for each worker. It is large enough for any path, so that
 * painting cannot run out. Only the pages that paths have used are resident.
 */
#pragma once

#include <ft2build.h>
#include FT_STROKER_H

#include "render/path/path_mask.h"

struct workspace {
	FT_Library library;
	FT_Stroker stroker;
	struct edge edges[BLITD_MAX_POINTS];
	/* Of curves that have been cut into lines. */
	int32_t points[2 * BLITD_MAX_POINTS];
	uint8_t marks[BLITD_MAX_POINTS];
	/* These are all zero between uses. */
	uint64_t samples[MASK_WORDS];
	int32_t windings[MASK_COLUMNS];
	uint64_t crossed[MASK_COLUMNS / 64];
};

/* That of the calling thread. */
struct workspace *workspace_get(void);

/* Leaves a line's outline, one contour of under 32 points, in the stroker. */
bool workspace_stroke(struct workspace *workspace, FT_Vector from, FT_Vector to, FT_Pos radius,
	FT_Stroker_LineCap cap);
