/* Shrinks a picture without aliasing. */
#pragma once

#include "render/pixel/sample.h"

/*
 * Lays the sampler's crop over all of `to`, which is ARGB8888 or XRGB8888, and makes each pixel in
 * `area` the mean of what it covers, weighted by area and rounded to the nearest.
 */
void reduce(const struct sampler *sampler, const struct image *to, struct rect area);
