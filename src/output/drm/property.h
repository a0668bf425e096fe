/* The properties of KMS objects, by name. A look-up costs many ioctls: keep it off the flip path.
 */
#pragma once

#include <stdint.h>

/* Both are 0 for a property that the object lacks. */
struct drm_property {
	uint32_t id;
	uint64_t value;
};

struct drm_property drm_property_find(int fd, uint32_t object, const char *name);
