/*
 * What an object with a layout remembers of its children, so that a change costs only what it
 * moves. Painting reads none of it. It is never rolled back: what a discarded edit has touched is
 * measured again when it is next needed.
 */
#pragma once

#include "daemon/scene/tree/changes.h"
#include "daemon/scene/tree/tree.h"

/* A `width` or `height`, with its offset in pixels. */
struct flow_side {
	int32_t fraction, offset;
	bool set;
};

/* Lengths are 24.8 pixels, and negative where there is none. */
struct flow_item {
	struct object *object; /* NULL once it has left */
	bool member; /* it is visible, and in the flow */
	bool stale; /* all that follows must be found again */
	bool moved; /* it has yet to be laid out in its slot */

	int32_t order, grow;
	struct flow_side given_width, given_height;
	int32_t natural; /* the width of its content */
	int32_t forced; /* the width that it must fit, unless that is its natural one */
	int32_t width, height; /* as it was last measured */
	struct flow_slot {
		int32_t x, y, width, height;
		int32_t height_given;
	} slot;
};

struct flow_style {
	int32_t layout, align, justify, columns;
	int32_t gap, padding;
	int32_t height; /* inside the padding, if it is known before anything is measured */
	int32_t scrolls; /* along its main axis it has no end */
	struct scale scale;
};

/* Of items, which may be empty. */
struct flow_range {
	uint32_t first, end;
};

struct flow {
	struct flow_item *items; /* one for each child */
	uint32_t count, room;
	struct flow_range stale, moved;
	bool incomplete; /* children may be missing */
	bool untidy; /* there may be holes, or items out of order */

	/* Each result, and what it was found for. A negative one must be found again. */
	struct flow_style style;
	int32_t natural;
	int32_t width, content_height;
	int32_t height;
	uint32_t placings; /* counts the times that its children may have moved */
	struct measure size; /* of the box, if that fits the content */
};

bool flow_reserve(struct object *object, struct fault *fault);
void flow_destroy(struct object *object);

/* Tolerates NULL. */
static inline struct flow *object_flow(const struct object *object)
{
	return object && object->container ? object->container->flow : NULL;
}

/* By its properties. Tolerates NULL. */
static inline bool object_has_layout(const struct object *object)
{
	return object_flow(object) && object_word(object, BLITD_PROPERTY_LAYOUT) != BLITD_LAYOUT_NONE;
}

/* Whether the sides that it leaves unset are those of its content. */
static inline bool object_fits_content(const struct object *object)
{
	return object_has_layout(object) && object->resource.kind != BLITD_KIND_SCROLL &&
		!object_value(object, BLITD_PROPERTY_LOGICAL_SIZE);
}

/* NULL unless its pending parent has given it a slot. */
const struct flow_item *object_flow_item(const struct object *object);

static inline void flow_range_add(struct flow_range *range, uint32_t index)
{
	bool empty = range->first >= range->end;
	*range = (struct flow_range){
		empty ? index : MIN(range->first, index), empty ? index + 1 : MAX(range->end, index + 1)};
}

/* Has every item measured again. */
void flow_spoil(struct flow *flow);
/* Completes the items and puts them in order. It can fail only in an edit that sets the layout. */
bool flow_tidy(struct object *object, struct fault *fault);

/* Tells its parents, old and new, that it has changed. It can fail only for a new parent. */
bool flow_note_change(const struct change *change, struct fault *fault);
/* Follows that, if the edit is discarded, while the properties are still as it left them. */
void flow_take_back(const struct change *change);
/* For one that ends, while it still has its properties. */
void flow_leave(const struct object *object);
/* Follows object_set_age(), outside any edit. */
void flow_note_age(const struct object *object);
