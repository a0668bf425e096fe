#include "render/path/path_workspace.h"

#include <pthread.h>
#include <stdlib.h>

#include "util/macros.h"

static pthread_key_t key;
static bool have_key;

static void workspace_destroy(void *data)
{
	struct workspace *workspace = data;
	FT_Stroker_Done(workspace->stroker);
	FT_Done_FreeType(workspace->library);
	free(workspace->edges);
	free(workspace);
}

static void create_key(void)
{
	have_key = pthread_key_create(&key, workspace_destroy) == 0;
}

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

struct workspace *workspace_get(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_key);
	if (!have_key)
		return NULL;
	struct workspace *workspace = pthread_getspecific(key);
	if (workspace)
		return workspace;

	workspace = calloc(1, sizeof(*workspace));
	if (!workspace)
		return NULL;
	if (FT_Init_FreeType(&workspace->library) ||
		FT_Stroker_New(workspace->library, &workspace->stroker) || !stretch_stroker(workspace) ||
		pthread_setspecific(key, workspace)) {
		workspace_destroy(workspace);
		return NULL;
	}
	return workspace;
}

bool workspace_grow_edges(struct workspace *workspace, size_t count)
{
	if (count < workspace->edge_capacity)
		return true;

	size_t capacity = MAX(2 * count, 256);
	struct edge *edges = reallocarray(workspace->edges, capacity, sizeof(*edges));
	if (!edges)
		return false;
	workspace->edges = edges;
	workspace->edge_capacity = capacity;
	return true;
}
