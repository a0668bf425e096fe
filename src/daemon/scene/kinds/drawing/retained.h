/* A batch that is kept: checked once, and indexed so that any part of it is drawn cheaply. */
#pragma once

#include "daemon/scene/tree/object.h"
#include "util/buffer.h"

struct retained;

/* The surface that a blit's id stands for, or NULL with a fault. */
typedef struct surface *retained_resolver(void *data, uint32_t id, struct fault *fault);

/*
 * Copies a client's bytes. Returns one reference to a pending asset, or NULL with a fault. If it
 * leaves `hold` waiting, it has no text, and must be made again.
 */
struct asset *retained_create(struct hold *hold, struct wire_bytes bytes,
	retained_resolver *resolve, void *data, struct fault *fault);

/* Likewise, a copy of a ready one in pixels of the screen. NULL if that would pass a limit. */
struct asset *retained_scale(
	const struct retained *original, struct scale scale, struct hold *hold);

static inline struct retained *retained_from(struct asset *asset)
{
	return (struct retained *)asset;
}

/* The rest needs it ready. */

/* Under a 16.16 scale, and with `box` pixels for a `clear` to fill. */
int64_t retained_cost(
	const struct retained *retained, int64_t scale, int64_t box, int64_t screen, int64_t *budget);

/* Appends the batch as a client would send it, with ids from `id_of`. False when out of memory. */
bool retained_export(const struct retained *retained, struct buffer *out,
	uint32_t (*id_of)(void *data, struct surface *surface), void *data);

/*
 * Moves its blits on to the surfaces that have replaced theirs, and subscribes `object`, the only
 * one that may show it, to their damage. NULL ends that.
 */
void retained_attach(struct retained *retained, struct object *object);

/* These need it attached. `box` is what a `clear` fills. */

struct shape retained_shape(const struct retained *retained, struct rect box);

/* `hits` is a painting's. */
void retained_draw(const struct retained *retained, const struct canvas *canvas, struct rect box,
	struct index_hit *hits);

/* Where the blit that holds `use` shows this part of its surface. */
struct rect retained_showing(const struct surface_use *use, struct rect part);

/* Roughly the pixels that retained_draw() draws under a clip. */
int64_t retained_work(const struct retained *retained, struct rect clip, struct index_hit *hits);
