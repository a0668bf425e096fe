/* The text of a batch, as masks. */
#pragma once

#include "daemon/scene/kinds/text/text_layout.h"
#include "render/batch/batch.h"

/*
 * Finds a layout for each of the `text_count` text primitives of a checked batch. If all are
 * ready, it gives them the slots from `first_slot` on, and fills the empty `masks` to match.
 *
 * Otherwise it changes nothing, and hold_awaited(hold) says "not yet". Such a batch is safe,
 * but draws no text. A commit need only carry on: it is discarded, and played again when all is
 * ready.
 *
 * Returns false with a fault if some text is refused.
 */
bool text_batch_resolve(struct hold *hold, struct batch *batch, uint32_t first_slot,
	struct buffer *masks, struct fault *fault);

static inline size_t text_masks_count(const struct buffer *masks)
{
	return masks->size / sizeof(struct text_layout *);
}

static inline const struct text_result *text_masks_result(const struct buffer *masks, size_t index)
{
	return text_layout_result(((struct text_layout **)masks->data)[index]);
}

/* What belongs in slot `first_slot + index`. It lasts until text_masks_finish(). */
static inline const struct image *text_masks_image(const struct buffer *masks, size_t index)
{
	return &text_masks_result(masks, index)->letters;
}

/* Leaves the buffer empty. */
void text_masks_finish(struct buffer *masks);

/* Moves each text of a resolved batch back to where its client put it. */
void text_batch_unresolve(struct batch *batch, const struct buffer *masks);
