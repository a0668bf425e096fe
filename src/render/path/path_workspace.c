#include "render/path/path_workspace.h"

#include <assert.h>
#include <stdlib.h>

#include "render/path/path.h"
#include "util/pool.h"

static struct workspace *workspaces[POOL_MAX_THREADS];

bool workspace_stroke(struct workspace *workspace, FT_Vector from, FT_Vector to, FT_Pos radius,
	FT_Stroker_LineCap cap)
{
	FT_Stroker stroker = workspace->stroker;
	FT_UInt points, contours;

	FT_Stroker_Set(stroker, radius, cap, FT_STROKER_LINEJOIN_ROUND, 0);
	/* Only a stroke that has been counted is exported. */
	return !FT_Stroker_BeginSubPath(stroker, &from, true) && !FT_Stroker_LineTo(stroker, &to) &&
		!FT_Stroker_EndSubPath(stroker) && !FT_Stroker_GetCounts(stroker, &points, &contours);
}

/* The stroker keeps its arrays, and no line needs more of them than one with round caps. */
static bool stretch_stroker(struct workspace *workspace)
{
	return workspace_stroke(
		workspace, (FT_Vector){0, 0}, (FT_Vector){1024, 0}, 64, FT_STROKER_LINECAP_ROUND);
}

static struct workspace *workspace_create(void)
{
	struct workspace *workspace = calloc(1, sizeof(*workspace));
	if (!workspace)
		return NULL;
	if (!FT_Init_FreeType(&workspace->library) &&
		!FT_Stroker_New(workspace->library, &workspace->stroker) && stretch_stroker(workspace))
		return workspace;
	FT_Stroker_Done(workspace->stroker);
	FT_Done_FreeType(workspace->library);
	free(workspace);
	return NULL;
}

bool raster_reserve_paths(int workers)
{
	for (int i = 0; i < workers; i++) {
		workspaces[i] = workspaces[i] ? workspaces[i] : workspace_create();
		if (!workspaces[i])
			return false;
	}
	return true;
}

struct workspace *workspace_get(void)
{
	assert(workspaces[pool_worker_index()]);
	return workspaces[pool_worker_index()];
}
