/*
 * The batches of drawings. A batch is one value, so it is held back until the commit, or until a
 * request that could replace or remove the drawing or a surface that it blits. Ids outlive their
 * release until the transaction ends, so those in it are still good then.
 */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

static void fail_for_memory(struct blitd *blitd)
{
	fail_transaction(blitd, BLITD_ERROR_MEMORY, "set", "batch",
		"this program ran out of memory; free some, or draw less");
}

struct blitd_canvas *blitd_object_canvas(struct blitd_object *drawing)
{
	if (!drawing)
		return NULL;
	if (drawing->is_surface)
		return blitd_surface_canvas((struct blitd_surface *)drawing);
	if (!drawing->recording)
		drawing->recording = calloc(1, sizeof(*drawing->recording));
	if (!drawing->recording) {
		fail_for_memory(drawing->blitd);
		return NULL;
	}
	drawing->recording->canvas = (struct blitd_canvas){drawing->blitd, drawing->id, true};
	drawing->recording->drawing = drawing;
	return &drawing->recording->canvas;
}

void *recording_append(struct recording *recording, size_t size)
{
	struct blitd *blitd = recording->canvas.blitd;
	if (size > MAX_BATCH - recording->used) {
		fail_transaction(blitd, BLITD_ERROR_LIMIT, "set", "batch",
			"a drawing holds at most %d bytes; split it, or draw into a surface", MAX_BATCH);
		return NULL;
	}
	if (size > recording->capacity - recording->used) {
		size_t capacity = recording->used * 2 + size;
		char *data = realloc(recording->data, capacity);
		if (!data) {
			fail_for_memory(blitd);
			return NULL;
		}
		recording->data = data;
		recording->capacity = capacity;
	}
	if (!recording->open) {
		recording->next = blitd->recordings;
		blitd->recordings = recording;
	}
	recording->open = recording->unsent = true;
	recording->mark = blitd->mark;
	recording->used += size;
	return recording->data + recording->used - size;
}

void recording_note_blit(struct recording *recording, struct blitd_surface *source)
{
	struct blitd *blitd = recording->canvas.blitd;
	recording->blits = true;
	if (source->was_blitted)
		return;
	source->was_blitted = true;
	source->next_blitted = blitd->blitted;
	blitd->blitted = source;
}

static bool is_named(const struct threat *threat, const struct blitd_object *object)
{
	if (object == threat->handle)
		return true;
	if (!*object->name || !threat->name)
		return false;
	return (threat->is_pattern ? fnmatch(threat->name, object->name, 0)
							   : strcmp(threat->name, object->name)) == 0;
}

static bool threatens_a_blit(const struct blitd *blitd, const struct threat *threat)
{
	for (const struct blitd_surface *at = blitd->blitted; at && threat->to_surfaces;
		at = at->next_blitted)
		if (is_named(threat, &at->object))
			return true;
	return false;
}

static bool threatens_drawing(const struct threat *threat, const struct blitd_object *drawing)
{
	/* Only the daemon knows whose child it is. */
	return threat->to_objects && (threat->to_children || is_named(threat, drawing));
}

void recordings_send(struct blitd *blitd, const struct threat *threat)
{
	bool blits_too = threat && threatens_a_blit(blitd, threat);
	uint32_t mark = blitd->mark;
	for (struct recording *at = blitd->recordings; at && !blitd->mistaken; at = at->next) {
		if (!at->unsent)
			continue;
		if (threat && !(blits_too && at->blits) && !threatens_drawing(threat, at->drawing))
			continue;
		at->unsent = false;
		if (at->mark != blitd->mark)
			blitd_mark(blitd, at->mark);
		struct request_set set = {
			at->canvas.id, BLITD_PROPERTY_BATCH, {at->data, (uint32_t)at->used}};
		outbox_add(blitd, WIRE_REQUEST_SET, &set);
	}
	if (mark != blitd->mark)
		blitd_mark(blitd, mark);
}

void recording_clear(struct recording *recording)
{
	recording->used = 0;
	recording->unsent = false;
}

void recordings_end_transaction(struct blitd *blitd)
{
	while (blitd->recordings) {
		struct recording *recording = blitd->recordings;
		blitd->recordings = recording->next;
		free(recording->data);
		*recording = (struct recording){.canvas = recording->canvas, .drawing = recording->drawing};
	}
	for (; blitd->blitted; blitd->blitted = blitd->blitted->next_blitted)
		blitd->blitted->was_blitted = false;
}
