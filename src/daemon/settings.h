/* What can be set for one output, by options at the start and by administrators later. */
#pragma once

#include "output/output.h"
#include "scene/properties.h"

/* It owns no memory, so it is copied by assignment. */
struct settings {
	union value values[WIRE_PROPERTY_COUNT]; /* by id; only the properties of outputs are used */
	struct color_table palette; /* opaque; used while the format is C8 */
};

/* The protocol's defaults. */
void settings_init(struct settings *settings);

/* The range must fit. Alpha is ignored. */
void settings_set_colors(
	struct settings *settings, size_t first, const uint32_t *colors, size_t count);

/* Makes an output follow them. Only what differs causes damage. */
void settings_apply(const struct settings *settings, struct output *output);
