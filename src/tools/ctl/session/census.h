#pragma once

/*
 * The names that may exist in the open transaction. A refused commit tells of one bad line only, so
 * this finds at once all those that use a name which surely does not. Each call accepts NULL.
 */

#include <blitd.h>
#include <glib.h>

enum census_space {
	CENSUS_OBJECTS,
	CENSUS_SURFACES,
	CENSUS_SPACES
};

struct census;

/* Starts with what the daemon has listed. */
struct census *census_create(const struct blitd_entry *entry);
void census_destroy(struct census *census);

void census_note_made(struct census *census, enum census_space space, const char *name);
void census_note_removal(struct census *census, const char *pattern);
void census_note_use(struct census *census, enum census_space space, const char *name);

/* Fails if a name that was used since the last check does not exist. */
bool census_check(struct census *census, GError **error);
