/* What the kernel says of memory, in bytes. */
#pragma once

#include <stdint.h>

/* The machine's, or the lowest limit of this process's control groups if that is less. */
uint64_t memory_available(void);

/* What this process holds that no file stands behind. 0 if that cannot be read. */
uint64_t memory_resident(void);
