/*
 * Finds the newest of everything in the two saved states.
 *
 * Memory is written first, so it is normally the newer, and has all that the disk has. The disk is
 * ahead for a user whose save in memory failed, and after a reboot. So its records count if their
 * generation is past all that memory has of that user.
 */
#pragma once

#include "daemon/state/files/journal.h"

/*
 * Either journal may be empty. Gives both one lineage, in which their ids agree, and fills in
 * `newest`, which borrows their records. Returns false when out of memory or ids.
 */
bool merge(struct journal *memory, struct journal *disk, struct record_table *newest);
