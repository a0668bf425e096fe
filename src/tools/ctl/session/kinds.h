#pragma once

/*
 * What each name stands for, as the open transaction sees it. The daemon lists only what is
 * committed, so what the transaction has made and removed is noted here and laid over that.
 */

#include <blitd.h>
#include <glib.h>

struct name_tables {
	GHashTable *objects, *surfaces;
};

struct kinds {
	struct name_tables made, listed;
	bool has_listed;
	GPtrArray *removals; /* The patterns that are yet to be taken out of `listed`. */
};

void kinds_init(struct kinds *kinds);
void kinds_finish(struct kinds *kinds);

void kinds_note_made(struct kinds *kinds, const char *name, enum blitd_kind kind);
void kinds_note_removal(struct kinds *kinds, const char *pattern);

/* Gives BLITD_KIND_SURFACE, which no object has, if there is none of this name. */
enum blitd_result kinds_find(
	struct kinds *kinds, struct blitd *blitd, const char *name, enum blitd_kind *kind);

/* Whether the name surely stands for nothing. In doubt, or without a listing, it is false. */
bool kinds_lack(struct kinds *kinds, struct blitd *blitd, const char *name, bool is_surface);
