#pragma once

#include <stdint.h>
#include <sys/random.h>
#include <time.h>

/* Early in a boot the kernel has no secret ones yet, and then it only differs from the last. */
static inline uint64_t random_number(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	uint64_t number = ((uint64_t)now.tv_sec << 30) + (uint64_t)now.tv_nsec;
	(void)!getrandom(&number, sizeof(number), GRND_NONBLOCK);
	return number;
}
