#include "tools/ctl/session/names.h"

#include <fnmatch.h>
#include <string.h>

GHashTable *names_create(GDestroyNotify free_value)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static gboolean matches(void *name, void *value, void *pattern)
{
	return fnmatch(pattern, name, 0) == 0;
}

void names_remove_matching(GHashTable *names, const char *pattern)
{
	if (strpbrk(pattern, "*?[\\"))
		g_hash_table_foreach_remove(names, matches, (void *)pattern);
	else
		g_hash_table_remove(names, pattern);
}
