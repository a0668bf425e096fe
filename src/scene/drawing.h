/* The drawing object. */
#pragma once

#include "scene/object.h"
#include "scene/text_layout.h"

/* Adds to the hold the text that it will need at this scale. It can do without, so cannot fail. */
void drawing_request_text(struct text_hold *hold, const struct object *object, struct scale scale);
