#include "daemon/scene/kinds/text/text_batch.h"

#include <stdlib.h>
#include <string.h>

#include "render/batch/text.h"
#include "util/fixed.h"
#include "util/utf8.h"

/* NULL with a fault. */
static char *copy_string(const char *bytes, size_t size, const char *field, struct fault *fault)
{
	char *string = strndup(bytes, size);
	if (!string) {
		(void)FAIL_NO_MEMORY(fault);
	} else if (strlen(string) < size || !utf8_valid(string)) {
		fault_set(fault, BLITD_ERROR_INVALID, field,
			"the %s is not valid UTF-8, or has a NUL byte; convert it first", field);
		free(string);
		return NULL;
	}
	return string;
}

static struct text_layout *request(
	struct hold *hold, const struct primitive_text *wire, struct fault *fault)
{
	struct text_style style;
	if (wire->text_length > (uint32_t)hold->account->limits->text) {
		fault_set(fault, BLITD_ERROR_LIMIT, "text", "the text has %u bytes; use at most %d",
			wire->text_length, hold->account->limits->text);
		return NULL;
	}
	if (!text_style_init(&style, wire->size, wire->width, fault))
		return NULL;
	style.align = (int32_t)wire->align;
	const char *bytes = (const char *)wire->words;
	char *font = copy_string(bytes, wire->font_length, "font", fault);
	char *text =
		font ? copy_string(bytes + wire->font_length, wire->text_length, "text", fault) : NULL;
	struct text_layout *layout =
		text ? text_layout_hold(hold, &(struct text_spec){text, font, style}, fault) : NULL;
	free(text);
	free(font);
	return layout;
}

static int32_t moved(int32_t coord, int32_t pixels)
{
	return (int32_t)CLAMP(coord + (int64_t)pixels * COORD_ONE, INT32_MIN, INT32_MAX);
}

/* A mask does not start where its box does. `sign` is 1 to go to the mask, and -1 to go back. */
static void give_slots(
	struct batch *batch, uint32_t first_slot, const struct buffer *masks, int sign)
{
	size_t offset = 0;
	for (uint32_t i = 0; i < batch->text_count; i++) {
		struct primitive_text *wire = batch_next_text(batch, &offset);
		const struct text_result *result = text_masks_result(masks, i);
		wire->slot = sign > 0 ? first_slot + i : 0;
		wire->x = moved(wire->x, sign * result->x);
		wire->y = moved(wire->y, sign * result->y);
	}
}

bool text_batch_resolve(struct hold *hold, struct batch *batch, uint32_t first_slot,
	struct buffer *masks, struct fault *fault)
{
	if (!buffer_reserve(masks, batch->text_count * sizeof(struct text_layout *)))
		return FAIL_NO_MEMORY(fault);
	bool ready = true;
	size_t offset = 0;
	for (uint32_t i = 0; i < batch->text_count; i++) {
		struct text_layout *layout = request(hold, batch_next_text(batch, &offset), fault);
		if (!layout) {
			fault->request = wire_primitives[WIRE_PRIMITIVE_TEXT].name;
			text_masks_finish(masks);
			return false;
		}
		ready &= !text_layout_pending(layout);
		*(struct text_layout **)buffer_add(masks, sizeof(struct text_layout *)) =
			text_layout_ref(layout);
	}
	if (ready)
		give_slots(batch, first_slot, masks, 1);
	else
		text_masks_finish(masks);
	return true;
}

void text_batch_unresolve(struct batch *batch, const struct buffer *masks)
{
	give_slots(batch, 0, masks, -1);
}

void text_masks_finish(struct buffer *masks)
{
	for (size_t i = 0; i < text_masks_count(masks); i++)
		text_layout_unref(((struct text_layout **)masks->data)[i]);
	buffer_finish(masks);
	*masks = (struct buffer){0};
}
