/* Sets the palettes of surfaces and outputs. */
#include "client.h"

/* The entries as the wire takes them. If no palette has so many, the transaction fails. */
static struct wire_bytes pack(
	struct blitd *blitd, enum wire_request request, const uint32_t *entries, size_t count)
{
	if (count <= MAX_PALETTE_SIZE)
		return (struct wire_bytes){(void *)entries, (uint32_t)(count * sizeof(*entries))};
	fail_transaction(blitd, BLITD_ERROR_INVALID, wire_requests[request].name, "entries",
		"%zu entries are more than a palette has; give at most %d", count, MAX_PALETTE_SIZE);
	return (struct wire_bytes){0};
}

static void set_entries(struct blitd_surface *surface, uint32_t first, bool mapped,
	const uint32_t *entries, size_t count)
{
	if (!surface)
		return;
	struct blitd *blitd = surface->object.blitd;
	struct wire_bytes bytes = pack(blitd, WIRE_REQUEST_SET_PALETTE, entries, count);
	outbox_add(blitd, WIRE_REQUEST_SET_PALETTE,
		&(struct request_set_palette){surface->object.id, first, mapped, bytes});
}

void blitd_set_palette(
	struct blitd_surface *surface, uint32_t first, const uint32_t *colors, size_t count)
{
	set_entries(surface, first, false, colors, count);
}

void blitd_set_palette_indices(
	struct blitd_surface *surface, uint32_t first, const uint32_t *indices, size_t count)
{
	set_entries(surface, first, true, indices, count);
}

void blitd_set_output_palette(
	struct blitd *blitd, const char *output, uint32_t first, const uint32_t *colors, size_t count)
{
	struct wire_bytes bytes = pack(blitd, WIRE_REQUEST_SET_OUTPUT_PALETTE, colors, count);
	outbox_add(blitd, WIRE_REQUEST_SET_OUTPUT_PALETTE,
		&(struct request_set_output_palette){output, first, bytes});
}
