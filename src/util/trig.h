/* Trigonometry and roots in integers alone, so that every processor gives the same answer. */
#pragma once

#include <stdint.h>

#define TRIG_ONE (1 << 30)

/* `degrees` is 16.16, and the result is 2.30. Quarter turns are exact. */
int32_t trig_sin(int64_t degrees);
int32_t trig_cos(int64_t degrees);

/* The square root, rounded down. */
uint32_t square_root(uint64_t value);
