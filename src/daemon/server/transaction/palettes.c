/* The requests that give surfaces palettes, and edit them. */
#include "daemon/server/transaction/handlers.h"
#include "render/pixel/color.h"

static struct palette *palette_of(
	struct transaction *transaction, uint32_t id, const char *field, struct fault *fault)
{
	const struct draft *draft = handle_draft(transaction, id, field, fault);
	if (!draft)
		return NULL;
	if (!draft->surface->palette)
		fault_set(fault, BLITD_ERROR_INVALID, field,
			"a surface in %s has no palette; use one in C1, C2, C4 or C8",
			draft->surface->pixels->image.format->name);
	return draft->surface->palette;
}

bool choose_palette(struct transaction *transaction, const struct image *geometry,
	enum blitd_palette_use use, uint32_t other_id, struct palette **palette)
{
	struct fault *fault = &transaction->fault;
	*palette = NULL;
	if (!format_indexed(geometry->format))
		return use == BLITD_PALETTE_USE_OWN ||
			FAIL(fault, BLITD_ERROR_INVALID, "palette_use",
				"a surface in %s takes no palette; make it C1, C2, C4 or C8",
				geometry->format->name);

	struct color_table table;
	color_table_init(&table, (uint16_t)(1 << geometry->format->bits));
	struct palette *other = NULL;
	if (use != BLITD_PALETTE_USE_OWN) {
		other = palette_of(transaction, other_id, "palette_of", fault);
		if (!other)
			return false;
	}
	if (use == BLITD_PALETTE_USE_SHARED) {
		if (other->table.count < table.count)
			return FAIL(fault, BLITD_ERROR_INVALID, "palette_of",
				"%s needs %u colours and that palette has %u; share a larger one",
				geometry->format->name, table.count, other->table.count);
		other->references++;
		*palette = other;
		return true;
	}
	if (other && (other->table.count != 256 || table.count == 256))
		return FAIL(fault, BLITD_ERROR_INVALID, "palette_of",
			"only a small palette can be mapped, into 256 entries; map C1, C2 or C4 into C8");
	*palette = palette_create(
		transaction->account, geometry->palette ? geometry->palette : &table, other, fault);
	return *palette != NULL;
}

bool check_entries(uint32_t first, struct wire_bytes entries, uint32_t size, struct fault *fault)
{
	if (entries.size % 4)
		return FAIL(fault, BLITD_ERROR_MALFORMED, "entries",
			"the entries take %u bytes; send 4 for each", entries.size);
	return (uint64_t)first + entries.size / 4 <= size ||
		FAIL(fault, BLITD_ERROR_INVALID, "entries",
			"%u entries from %u do not fit a palette of %u; set fewer, or start lower",
			entries.size / 4, first, size);
}

bool run_set_palette(struct transaction *transaction, const union request *request)
{
	const struct request_set_palette *set = &request->set_palette;
	struct fault *fault = &transaction->fault;
	struct palette *palette = palette_of(transaction, set->surface, "surface", fault);
	if (!palette || !check_entries(set->first, set->entries, palette->table.count, fault))
		return false;
	if (set->mapped != (palette->base != NULL))
		return FAIL(fault, BLITD_ERROR_INVALID, "mapped", "%s",
			palette->base ? "this palette is mapped into another; give indices, not colours"
						  : "this palette is not mapped into another; give colours, not indices");

	struct palette_draft *draft = palette_draft(palette, &transaction->palettes, fault);
	if (!draft)
		return false;
	const uint32_t *entries = set->entries.data;
	for (size_t i = 0; i < set->entries.size / 4; i++) {
		if (set->mapped && entries[i] > 255)
			return FAIL(fault, BLITD_ERROR_INVALID, "entries", "there is no index %u; use 0 to 255",
				entries[i]);
		draft->entries[set->first + i] = set->mapped ? entries[i] : color_premultiply(entries[i]);
		draft->edited[set->first + i] = true;
	}
	return true;
}
