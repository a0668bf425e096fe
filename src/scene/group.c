#include "scene/object.h"

/* Every object can hold children; a group does nothing else. */
const struct object_impl group_impl = {0};
