/* Text, once something else has made a mask of it. */
#pragma once

#include "render/batch/batch.h"

/*
 * Paints the ink of render/pixel/ink.h, with its top left at x, y. Its own colours take only the
 * alpha of the paint.
 */
void raster_mask(const struct canvas *canvas, const struct image *mask, int32_t x, int32_t y,
	const struct paint *paint);

/*
 * The next text of a checked batch from `*offset` on, which must exist, and moves past it. It draws
 * nothing until `slot` is that of a mask, with its top left at x, y.
 */
struct primitive_text *batch_next_text(const struct batch *batch, size_t *offset);
