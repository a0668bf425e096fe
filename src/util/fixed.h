/* Fixed point: coordinates are 24.8, other numbers 16.16, and times nanoseconds. */
#pragma once

#include <stdint.h>

#define COORD_ONE 256
#define NUMBER_ONE 65536
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* The first pixel whose centre is at or after a coordinate: the top-left rule. */
static inline int32_t coord_to_pixel(int64_t coord)
{
	return (int32_t)((coord + COORD_ONE / 2 - 1) >> 8);
}

/* value × number, to the nearest. */
static inline int64_t number_scale(int64_t value, int32_t number)
{
	return (value * number + NUMBER_ONE / 2) >> 16;
}

/* 0 to 1 as 0 to 255. */
static inline uint8_t number_to_alpha(int32_t number)
{
	return (uint8_t)number_scale(255, number);
}
