#pragma once

/*
 * The kind of each object, as the open transaction sees it. The daemon lists only what is
 * committed, so what the transaction has made and removed is noted here and laid over that.
 */

#include <blitd.h>
#include <glib.h>

struct kinds {
	GHashTable *made;
	GPtrArray *removals; /* Patterns, in order. */
	GHashTable *listed; /* NULL until it is needed. */
};

void kinds_init(struct kinds *kinds);
void kinds_finish(struct kinds *kinds);

void kinds_note_made(struct kinds *kinds, const char *name, enum blitd_kind kind);
void kinds_note_removal(struct kinds *kinds, const char *pattern);

/* Gives BLITD_KIND_SURFACE, which no object has, if there is none of this name. */
enum blitd_result kinds_find(
	struct kinds *kinds, struct blitd *blitd, const char *name, enum blitd_kind *kind);
