#include "daemon/scene/account/limits.h"

#include "util/macros.h"

/* In MiB: two buffers of 1920x1080, which the kernel may charge to the daemon. */
#define SCANOUT_MEMORY 16
#define LEAST_TOTAL 8
#define MOST_TOTAL (1 << 20)

/*
 * Half of what the daemon itself leaves is for the scene. The other half is for the saved state,
 * which lies in memory too, and is there twice while a new one is written.
 */
struct limits limits_for_memory(uint64_t bytes)
{
	int64_t left = (int64_t)(bytes >> 20) - LIMITS_OWN_MEMORY - SCANOUT_MEMORY;
	struct limits limits = DEFAULT_LIMITS;
	limits.total = (int)CLAMP(left / 2, LEAST_TOTAL, MOST_TOTAL);
	limits.resident = limits.total + LIMITS_OWN_MEMORY;
	limits.memory = MIN(limits.memory, limits.total * 3 / 4);
	limits.pending = MIN(limits.pending, limits.total / 8);
	limits.saved = MIN(limits.saved, (int)(limits_saved_total(&limits) >> 20));
	return limits;
}
