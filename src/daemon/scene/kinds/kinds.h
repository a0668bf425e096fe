/* Every kind of object. */
#pragma once

#include "daemon/scene/tree/object.h"

extern const struct object_impl box_impl;
extern const struct object_impl drawing_impl;
extern const struct object_impl fade_impl;
extern const struct object_impl cycle_impl;
extern const struct object_impl group_impl;
extern const struct object_impl layer_impl;
extern const struct object_impl mode7_impl;
extern const struct object_impl qr_impl;
extern const struct object_impl scroll_impl;
extern const struct object_impl sprite_impl;
extern const struct object_impl text_impl;

/* By enum blitd_kind. NULL for those that are no objects. */
extern const struct object_impl *const object_impls[WIRE_KIND_COUNT];
