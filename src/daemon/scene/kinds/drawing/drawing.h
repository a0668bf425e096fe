/* The drawing object. */
#pragma once

#include "daemon/scene/kinds/text/text_layout.h"
#include "daemon/scene/tree/object.h"

/* Adds to the hold the text that it will need at this scale. It can do without, so cannot fail. */
void drawing_request_text(struct text_hold *hold, const struct object *object, struct scale scale);

/* Roughly the pixels that it draws to paint a part of its shape. `hits` is scratch. */
int64_t drawing_work(const struct object *object, struct rect clip, struct index_hit *hits);
