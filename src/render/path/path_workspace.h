/* The working memory of paths: one for each thread, kept until the thread ends. */
#pragma once

#include <ft2build.h>
#include FT_STROKER_H

#include "render/path/path_mask.h"

struct workspace {
	FT_Library library;
	FT_Stroker stroker;
	struct edge *edges;
	size_t edge_capacity;
	/* These are all zero between uses. */
	uint64_t samples[MASK_WORDS];
	int32_t windings[MASK_COLUMNS];
	uint64_t crossed[MASK_COLUMNS / 64];
};

/* NULL if memory has run out. */
struct workspace *workspace_get(void);

/* Leaves a line's outline, one contour of under 32 points, in the stroker. */
bool workspace_stroke(struct workspace *workspace, FT_Vector from, FT_Vector to, FT_Pos radius,
	FT_Stroker_LineCap cap);

/* Makes room for one edge more than `count`, keeping those. */
bool workspace_grow_edges(struct workspace *workspace, size_t count);
