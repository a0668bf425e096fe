#include "tools/ctl/session/census.h"

#include "tools/ctl/parse/failure.h"
#include "tools/ctl/session/names.h"

struct census {
	GHashTable *names[CENSUS_SPACES];
	GError *missing;
};

struct census *census_create(const struct blitd_entry *entry)
{
	struct census *census = g_new0(struct census, 1);
	for (size_t i = 0; i < CENSUS_SPACES; i++)
		census->names[i] = names_create(NULL);
	for (; entry; entry = entry->next)
		census_note_made(census,
			entry->kind == BLITD_KIND_SURFACE ? CENSUS_SURFACES : CENSUS_OBJECTS, entry->name);
	return census;
}

void census_destroy(struct census *census)
{
	if (!census)
		return;
	for (size_t i = 0; i < CENSUS_SPACES; i++)
		g_hash_table_unref(census->names[i]);
	g_clear_error(&census->missing);
	g_free(census);
}

void census_note_made(struct census *census, enum census_space space, const char *name)
{
	if (census)
		g_hash_table_add(census->names[space], g_strdup(name));
}

void census_note_removal(struct census *census, const char *pattern)
{
	for (size_t i = 0; census && i < CENSUS_SPACES; i++)
		names_remove_matching(census->names[i], pattern);
}

void census_note_use(struct census *census, enum census_space space, const char *name)
{
	if (census && !census->missing && !g_hash_table_contains(census->names[space], name))
		fail_missing(&census->missing, space == CENSUS_SURFACES ? "surface" : "object", name);
}

bool census_check(struct census *census, GError **error)
{
	if (!census || !census->missing)
		return true;
	g_propagate_error(error, g_steal_pointer(&census->missing));
	return false;
}
