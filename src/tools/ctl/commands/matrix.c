#include "tools/ctl/commands/matrix.h"

#include <math.h>

/* As fractions of the panel, and of the device. */
#define GREATEST_MISS 0.04
#define LEAST_SPREAD 0.01

static bool hits(double matrix[2][3], const struct sample *sample)
{
	double miss[2];
	for (int row = 0; row < 2; row++)
		miss[row] = matrix[row][0] * sample->device[0] + matrix[row][1] * sample->device[1] +
			matrix[row][2] - sample->panel[row];
	return hypot(miss[0], miss[1]) <= GREATEST_MISS;
}

bool matrix_fit(const struct sample *samples, size_t count, double matrix[2][3])
{
	const struct sample *end = samples + count;
	double share = 1.0 / (double)count;
	struct sample mean = {0};
	for (const struct sample *sample = samples; sample < end; sample++) {
		for (int axis = 0; axis < 2; axis++) {
			mean.device[axis] += sample->device[axis] * share;
			mean.panel[axis] += sample->panel[axis] * share;
		}
	}

	/* Covariances of the device's x and y with each other, and with the panel's. */
	double xx = 0, xy = 0, yy = 0, with_x[2] = {0}, with_y[2] = {0};
	for (const struct sample *sample = samples; sample < end; sample++) {
		double x = sample->device[0] - mean.device[0], y = sample->device[1] - mean.device[1];
		xx += x * x * share;
		xy += x * y * share;
		yy += y * y * share;
		for (int row = 0; row < 2; row++) {
			with_x[row] += x * sample->panel[row] * share;
			with_y[row] += y * sample->panel[row] * share;
		}
	}
	double determinant = xx * yy - xy * xy;
	if (determinant <= (xx + yy) * LEAST_SPREAD * LEAST_SPREAD)
		return false;

	for (int row = 0; row < 2; row++) {
		double *to = matrix[row];
		to[0] = (with_x[row] * yy - with_y[row] * xy) / determinant;
		to[1] = (with_y[row] * xx - with_x[row] * xy) / determinant;
		to[2] = mean.panel[row] - to[0] * mean.device[0] - to[1] * mean.device[1];
	}
	for (const struct sample *sample = samples; sample < end; sample++) {
		if (!hits(matrix, sample))
			return false;
	}
	return true;
}
