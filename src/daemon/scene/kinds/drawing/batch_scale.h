/* A batch in logical units, rewritten in pixels of the screen. */
#pragma once

#include "daemon/scene/tree/geometry.h"
#include "render/batch/batch.h"
#include "util/buffer.h"

/*
 * Appends an unchecked batch to `scaled`. `masks` are those that text_batch_resolve() gave the
 * checked `batch`. Fails when out of memory, or if a coordinate would not fit.
 */
bool batch_scale(const struct batch *batch, const struct buffer *masks, struct scale scale,
	struct buffer *scaled);
