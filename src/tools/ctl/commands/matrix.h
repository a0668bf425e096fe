#pragma once

/* Fits the matrix with which libinput maps a touch device onto its panel. */

#include <stdbool.h>
#include <stddef.h>

/* One touch. Both places run from 0 to 1. */
struct sample {
	double device[2], panel[2];
};

/*
 * Finds the two rows that take device x, y, 1 to panel x and y with the least squared error.
 * Fails if the touches lie on one line, or the matrix misses one by more than a finger would.
 */
bool matrix_fit(const struct sample *samples, size_t count, double matrix[2][3]);
