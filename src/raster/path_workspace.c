#include "raster/path_workspace.h"

#include <pthread.h>
#include <stdlib.h>

#include "raster/path.h"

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

/* The stroker keeps its arrays, so one long stroke now spares every later one from growing them. */
static bool stretch_stroker(FT_Stroker stroker)
{
	FT_Stroker_Set(stroker, 64, FT_STROKER_LINECAP_BUTT, FT_STROKER_LINEJOIN_BEVEL, 0);
	FT_Error error = FT_Stroker_BeginSubPath(stroker, &(FT_Vector){0, 0}, true);
	for (FT_Pos i = 1; i <= 256 && !error; i++)
		error = FT_Stroker_LineTo(stroker, &(FT_Vector){i * 1024, i % 2 * 1024});
	return !error && !FT_Stroker_EndSubPath(stroker);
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
		FT_Stroker_New(workspace->library, &workspace->stroker) ||
		!stretch_stroker(workspace->stroker) || pthread_setspecific(key, workspace)) {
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

bool raster_prepare_thread(void)
{
	struct workspace *workspace = workspace_get();
	return workspace && workspace_grow_edges(workspace, 0);
}
