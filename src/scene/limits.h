/* What each user may have. docs/limits.md says why. */
#pragma once

#include "blitd-protocol.h"

struct limits {
	int memory, pending, saved; /* MiB */
	int resources, connections;
	int side, depth, text, pieces; /* no more than the protocol's own limits */
	int paint; /* screens */
};

#define DEFAULT_LIMITS \
	((struct limits){ \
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
