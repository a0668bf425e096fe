#pragma once

/* Hash tables whose keys are names, which they own. */

#include <glib.h>

GHashTable *names_create(GDestroyNotify free_value);

/* Takes out those that `remove` would. */
void names_remove_matching(GHashTable *names, const char *pattern);
