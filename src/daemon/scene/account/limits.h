/* What each user may have, and all of them together. docs/operating/limits.md says why. */
#pragma once

#include <stdint.h>

#include "blitd-protocol.h"

struct limits {
	/* For all users together, in MiB. */
	int total;
	int resident; /* of the whole process, as the kernel counts it; it yields to a higher total */

	/* For each user. */
	int memory, pending, saved; /* MiB */
	int resources, connections;
	int side, depth, text, pieces; /* no more than the protocol's own limits */
	int paint; /* screens */
};

/* In MiB: what the process may hold beyond the total, for fonts, frames and gaps in its heap. */
#define LIMITS_OWN_MEMORY 24

/* Those of a machine with plenty of memory. */
#define DEFAULT_LIMITS \
	((struct limits){ \
		.total = 4096, \
		.memory = 1024, \
		.pending = 128, \
		.saved = 512, \
		.resources = 262144, \
		.connections = 256, \
		.side = BLITD_MAX_SIDE, \
		.depth = BLITD_MAX_DEPTH, \
		.text = BLITD_MAX_STRING, \
		.pieces = BLITD_MAX_PIECES, \
		.paint = 32, \
	})

/* The defaults for a machine, or a control group, with this many bytes of memory. */
struct limits limits_for_memory(uint64_t bytes);

/* The bytes that one folder may hold of what all users keep. */
static inline uint64_t limits_saved_total(const struct limits *limits)
{
	return (uint64_t)limits->total << 19;
}
