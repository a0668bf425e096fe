#include "tools/ctl/session/kinds.h"

#include <fnmatch.h>

#include "tools/ctl/session/names.h"

struct known {
	enum blitd_kind kind;
	unsigned removals_survived;
};

void kinds_init(struct kinds *kinds)
{
	*kinds = (struct kinds){
		.made = names_create(g_free),
		.removals = g_ptr_array_new_with_free_func(g_free),
	};
}

void kinds_finish(struct kinds *kinds)
{
	g_hash_table_unref(kinds->made);
	g_ptr_array_unref(kinds->removals);
	g_clear_pointer(&kinds->listed, g_hash_table_unref);
}

static void note(
	const struct kinds *kinds, GHashTable *table, const char *name, enum blitd_kind kind)
{
	struct known known = {kind, kinds->removals->len};
	g_hash_table_insert(table, g_strdup(name), g_memdup2(&known, sizeof(known)));
}

void kinds_note_made(struct kinds *kinds, const char *name, enum blitd_kind kind)
{
	note(kinds, kinds->made, name, kind);
}

void kinds_note_removal(struct kinds *kinds, const char *pattern)
{
	g_ptr_array_add(kinds->removals, g_strdup(pattern));
	g_clear_pointer(&kinds->listed, g_hash_table_unref);
}

static bool is_removed(const struct kinds *kinds, const char *name, unsigned first_removal)
{
	for (unsigned i = first_removal; *name && i < kinds->removals->len; i++) {
		if (fnmatch(kinds->removals->pdata[i], name, 0) == 0)
			return true;
	}
	return false;
}

static enum blitd_result list(struct kinds *kinds, struct blitd *blitd)
{
	const struct blitd_entry *entry;
	enum blitd_result result = blitd_list(blitd, 0, &entry);
	if (result != BLITD_OK)
		return result;
	kinds->listed = names_create(g_free);
	/* Children follow their parent, and go with it. */
	for (uint32_t removed_depth = UINT32_MAX; entry; entry = entry->next) {
		if (entry->kind == BLITD_KIND_SURFACE || entry->depth > removed_depth)
			continue;
		bool removed = is_removed(kinds, entry->name, 0);
		removed_depth = removed ? entry->depth : UINT32_MAX;
		if (!removed)
			note(kinds, kinds->listed, entry->name, entry->kind);
	}
	return BLITD_OK;
}

enum blitd_result kinds_find(
	struct kinds *kinds, struct blitd *blitd, const char *name, enum blitd_kind *kind)
{
	const struct known *known = g_hash_table_lookup(kinds->made, name);
	if (!known) {
		enum blitd_result result = kinds->listed ? BLITD_OK : list(kinds, blitd);
		if (result != BLITD_OK)
			return result;
		known = g_hash_table_lookup(kinds->listed, name);
	}
	bool exists = known && !is_removed(kinds, name, known->removals_survived);
	*kind = exists ? known->kind : BLITD_KIND_SURFACE;
	return BLITD_OK;
}
