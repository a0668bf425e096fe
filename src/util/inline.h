#pragma once

/* For inner loops, and for functions whose constant arguments must fold away. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
