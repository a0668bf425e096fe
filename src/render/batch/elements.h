/*
 * A checked primitive as elements that can be drawn apart, for those who keep a batch and draw only
 * some of it. Each element of a run is an element, and any other primitive is one.
 */
#pragma once

#include "render/shape/raster.h"

struct element {
	const void *primitive;
	uint32_t number;
	const struct image *source; /* what it reads, if anything; the primitive's slot is 0 */
};

/* None for a primitive that only sets the clip. */
size_t element_count(const void *primitive);

/* Around all that it draws, or the clip that it sets. */
struct rect element_bounds(const struct element *element);

/* Whether it is a `clear`, perhaps under a gradient; whether it is one in an opaque colour. */
bool element_clears(const struct element *element);
bool element_clears_opaquely(const struct element *element);

bool element_is_text(const struct element *element);

/* Roughly what it costs in pixels blended once, under a 16.16 scale on a screen of so many. */
int64_t element_cost(const struct element *element, int64_t scale, int64_t screen);
/* The same, given the plain primitive that the element is. */
int64_t single_cost(
	const struct element *element, const uint32_t *single, int64_t scale, int64_t screen);

void element_draw(const struct element *element, const struct canvas *canvas);

/* Around all that a blit draws from this part of its source. */
struct rect element_showing(const struct element *element, struct rect part);
