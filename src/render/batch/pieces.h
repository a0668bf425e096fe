/*
 * A checked primitive as pieces that can be drawn apart, for those who keep a batch and draw only
 * some of it. Each element of a run is a piece, and any other primitive is one.
 */
#pragma once

#include "render/shape/raster.h"

struct piece {
	const void *primitive;
	uint32_t number;
	const struct image *source; /* what it reads, if anything; the primitive's slot is 0 */
};

/* None for a primitive that only sets the clip. */
size_t piece_count(const void *primitive);

/* Around all that it draws, or the clip that it sets. */
struct rect piece_bounds(const struct piece *piece);

/* Whether it is a `clear`, perhaps under a gradient; whether it is one in an opaque colour. */
bool piece_clears(const struct piece *piece);
bool piece_clears_opaquely(const struct piece *piece);

bool piece_is_text(const struct piece *piece);

/* Roughly what it costs in pixels blended once, under a 16.16 scale on a screen of so many. */
int64_t piece_cost(const struct piece *piece, int64_t scale, int64_t screen);
/* The same, given the plain primitive that the piece is. */
int64_t single_cost(
	const struct piece *piece, const uint32_t *single, int64_t scale, int64_t screen);

void piece_draw(const struct piece *piece, const struct canvas *canvas);

/* Around all that a blit draws from this part of its source. */
struct rect piece_showing(const struct piece *piece, struct rect part);
