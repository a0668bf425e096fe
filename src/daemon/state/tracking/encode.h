/* Writes the requests that would rebuild one thing. */
#pragma once

#include "daemon/scene/kinds/text/marquee.h"
#include "daemon/scene/pointer.h"
#include "daemon/state/files/record.h"

struct encoder {
	uint32_t id; /* given */
	uint32_t kind, uid, age;
	int64_t deadline;
	struct marquee_phase phase;
	struct buffer body;
	bool failed; /* for lack of memory; what follows is then ignored */
	/* Each gives the id of what the record mentions. */
	uint32_t (*resource_id)(struct encoder *encoder, struct resource *resource);
	uint32_t (*palette_id)(struct encoder *encoder, struct palette *palette);
};

void encode_request(struct encoder *encoder, enum wire_request request, const void *fields);

void encode_palette(struct encoder *encoder, const struct palette *palette);
void encode_surface(struct encoder *encoder, const struct surface *surface);
void encode_object(struct encoder *encoder, const struct object *object);
void encode_pointer(struct encoder *encoder, const struct pointer_look *look);

/*
 * The record of what has been encoded, with room for the hashes of so many bytes of pixels. It is
 * to be freed. NULL when out of memory.
 */
struct record *encoder_make_record(const struct encoder *encoder, size_t pixel_size);
