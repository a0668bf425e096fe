/*
 * The committed properties of each resource that an open edit has changed. Edits write in place,
 * so that each request sees those before it, and a refused commit goes back to these.
 */
#pragma once

#include "daemon/scene/resource/resource.h"

struct backups {
	struct buffer entries;
	/* A resource has the entry at its `backup` less this. It starts at 1 and only grows, so
	 * resources need not be told when their entries go. */
	uint64_t base;
	size_t ended; /* bytes of entries */
	bool owns_values; /* that no resource shares */
};

/* Copies its kind and its properties, unless it has a backup already. */
bool backups_add(struct backups *backups, struct resource *resource, struct fault *fault);

/*
 * Comes before a value that owns something is replaced or first set. Returns whether the old value
 * is the backup's from now on. Otherwise the caller must release it.
 */
bool backups_keep_value(struct backups *backups, struct resource *resource, enum blitd_property id);

/* Empties it. Each resource gets back what it had if `restore`, or else keeps what it has. */
bool backups_end(struct backups *backups, bool restore, int64_t *budget);
