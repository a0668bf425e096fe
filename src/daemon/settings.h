/* What can be set for one output, by options at the start and by administrators later. */
#pragma once

#include "output/output.h"
#include "scene/properties.h"
#include "util/fault.h"

/* It owns no memory, so it is copied by assignment. */
struct settings {
	union value values[WIRE_PROPERTY_COUNT]; /* by id; only the properties of outputs are used */
	union value draft[WIRE_PROPERTY_COUNT]; /* the same, but for what an open commit has set */
	struct color_table palette; /* opaque; used while the format is C8 */
};

/* The protocol's defaults. */
void settings_init(struct settings *settings);

/* The range must fit. Alpha is ignored. */
void settings_set_colors(
	struct settings *settings, size_t first, const uint32_t *colors, size_t count);

/* Whether the values suit each other. A refusal puts `prefix` and `joint` around a setting's key.
 */
bool settings_check(const union value *values, const char *prefix, char joint, struct fault *fault);

/* What checked values ask of an output. */
struct output_config settings_config(const union value *values);

/* Makes an output follow them, once it has reserved for them. Only what differs causes damage. */
void settings_apply(const struct settings *settings, struct output *output);
