#include "tools/ctl/session/kinds.h"

#include <string.h>

#include "tools/ctl/session/names.h"

struct known {
	enum blitd_kind kind;
	char parent[]; /* The nearest above a listed object that has a name, or "". */
};

void kinds_init(struct kinds *kinds)
{
	*kinds = (struct kinds){
		.made = {names_create(g_free), names_create(g_free)},
		.listed = {names_create(g_free), names_create(g_free)},
		.removals = g_ptr_array_new_with_free_func(g_free),
	};
}

void kinds_finish(struct kinds *kinds)
{
	g_hash_table_unref(kinds->made.objects);
	g_hash_table_unref(kinds->made.surfaces);
	g_hash_table_unref(kinds->listed.objects);
	g_hash_table_unref(kinds->listed.surfaces);
	g_ptr_array_unref(kinds->removals);
}

static GHashTable *table_of(const struct name_tables *tables, bool is_surface)
{
	return is_surface ? tables->surfaces : tables->objects;
}

static void add(
	struct name_tables *tables, const char *name, enum blitd_kind kind, const char *parent)
{
	size_t size = strlen(parent) + 1;
	struct known *known = g_malloc(sizeof(*known) + size);
	known->kind = kind;
	memcpy(known->parent, parent, size);
	g_hash_table_insert(table_of(tables, kind == BLITD_KIND_SURFACE), g_strdup(name), known);
}

static void remove_matching(struct name_tables *tables, const char *pattern)
{
	names_remove_matching(tables->objects, pattern);
	names_remove_matching(tables->surfaces, pattern);
}

void kinds_note_made(struct kinds *kinds, const char *name, enum blitd_kind kind)
{
	add(&kinds->made, name, kind, "");
}

void kinds_note_removal(struct kinds *kinds, const char *pattern)
{
	remove_matching(&kinds->made, pattern);
	g_ptr_array_add(kinds->removals, g_strdup(pattern));
}

static enum blitd_result list(struct kinds *kinds, struct blitd *blitd)
{
	const struct blitd_entry *entry;
	enum blitd_result result = blitd_list(blitd, 0, &entry);
	if (result != BLITD_OK)
		return result;
	g_autoptr(GPtrArray) above = g_ptr_array_new(); /* The nearest name at each depth. */
	for (; entry; entry = entry->next) {
		g_ptr_array_set_size(above, (int)entry->depth);
		const char *parent = entry->depth > 0 ? above->pdata[entry->depth - 1] : "";
		g_ptr_array_add(above, (char *)(*entry->name ? entry->name : parent));
		if (*entry->name)
			add(&kinds->listed, entry->name, entry->kind, parent);
	}
	kinds->has_listed = true;
	return BLITD_OK;
}

static enum blitd_result update_listed(struct kinds *kinds, struct blitd *blitd)
{
	enum blitd_result result = kinds->has_listed ? BLITD_OK : list(kinds, blitd);
	if (result != BLITD_OK)
		return result;
	for (unsigned i = 0; i < kinds->removals->len; i++)
		remove_matching(&kinds->listed, kinds->removals->pdata[i]);
	g_ptr_array_set_size(kinds->removals, 0);
	return BLITD_OK;
}

/* Children go with their parent. */
static const struct known *find_listed(const struct kinds *kinds, const char *name)
{
	const struct known *known = g_hash_table_lookup(kinds->listed.objects, name);
	return known && (!*known->parent || find_listed(kinds, known->parent)) ? known : NULL;
}

enum blitd_result kinds_find(
	struct kinds *kinds, struct blitd *blitd, const char *name, enum blitd_kind *kind)
{
	const struct known *known = g_hash_table_lookup(kinds->made.objects, name);
	if (!known) {
		enum blitd_result result = update_listed(kinds, blitd);
		if (result != BLITD_OK)
			return result;
		known = find_listed(kinds, name);
	}
	*kind = known ? known->kind : BLITD_KIND_SURFACE;
	return BLITD_OK;
}

/* The child of a removed parent is in doubt: the transaction may have moved it first. */
bool kinds_lack(struct kinds *kinds, struct blitd *blitd, const char *name, bool is_surface)
{
	return !g_hash_table_contains(table_of(&kinds->made, is_surface), name) &&
		update_listed(kinds, blitd) == BLITD_OK &&
		!g_hash_table_contains(table_of(&kinds->listed, is_surface), name);
}
