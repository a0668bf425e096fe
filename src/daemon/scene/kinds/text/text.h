/* The text object: a label, or a marquee. */
#pragma once

#include "daemon/scene/kinds/text/text_layout.h"
#include "daemon/scene/tree/object.h"

/* Adds to the hold what the object will need inside this frame. */
bool text_request(struct text_hold *hold, const struct object *object,
	const struct parent_box *outer, struct scale scale, struct fault *fault);

/*
 * Adds to the hold the layouts that applying the open edit would ask for. Since one text's size can
 * decide another's, it may take several tries to find them all.
 */
bool edit_request_text(struct text_hold *hold, struct fault *fault);

/* NULL unless the object is text that runs. */
struct marquee *object_marquee(const struct object *object);
