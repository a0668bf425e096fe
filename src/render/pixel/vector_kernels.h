/* All the kernels of a vector level, for a file that has defined the layer of vector.h. */
#pragma once

#include "render/pixel/vector_blends.h"
#include "render/pixel/vector_conversions.h"
#include "render/pixel/vector_patches.h"
#include "render/pixel/vector_reshapes.h"
#include "render/pixel/vector_samples.h"

/* `table` holds those of the level below. */
static void use_vector_kernels(struct kernels *table)
{
	narrower = *table;
	use_vector_blends(table);
	use_vector_conversions(table);
	use_vector_patches(table);
	use_vector_reshapes(table);
	use_vector_samples(table);
}
