/* Seeded randomness for property tests. BLITD_TEST_SEED replays a run or tries another. */
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct random {
	uint64_t state;
};

static inline struct random random_seeded(void)
{
	const char *text = getenv("BLITD_TEST_SEED");
	uint64_t seed = text ? strtoull(text, NULL, 0) : 1;
	printf("# BLITD_TEST_SEED=%" PRIu64 "\n", seed);
	return (struct random){seed};
}

/* SplitMix64. */
static inline uint32_t random_next(struct random *random)
{
	uint64_t bits = random->state += 0x9e3779b97f4a7c15;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return (uint32_t)((bits ^ bits >> 31) >> 32);
}

/* Both ends are included. */
static inline int32_t random_between(struct random *random, int32_t low, int32_t high)
{
	return (int32_t)(low + random_next(random) % ((int64_t)high - low + 1));
}
