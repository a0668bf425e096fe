/* The text object: a label, or a marquee. */
#pragma once

#include "daemon/scene/tree/object.h"

/* NULL unless the object is text that runs. */
struct marquee *object_marquee(const struct object *object);
