#include "daemon/scene/resource/palette.h"

#include <string.h>

#include "daemon/scene/resource/surface.h"

static struct palette_draft *find_draft(const struct palette *palette, const struct list *open)
{
	list_for_each (struct palette_draft, draft, &palette->drafts, link)
		if (draft->open == open)
			return draft;
	return NULL;
}

static uint32_t entry_of(const struct palette *palette, const struct palette_draft *draft, size_t i)
{
	if (draft && draft->edited[i])
		return draft->entries[i];
	return palette->base ? palette->indices[i] : palette->plain.colors[i];
}

/*
 * Works out the colours as they are with these drafts, of it and of its base. Either may be NULL.
 */
static void resolve(const struct palette *palette, const struct palette_draft *draft,
	const struct palette_draft *base_draft, struct color_table *table)
{
	table->count = palette->plain.count;
	table->opaque = true;
	for (size_t i = 0; i < table->count; i++) {
		uint32_t entry = entry_of(palette, draft, i);
		table->colors[i] = palette->base ? entry_of(palette->base, base_draft, entry) : entry;
		table->opaque &= table->colors[i] >> 24 == 255;
	}
}

static void apply_rotation(const struct palette_rotation *rotation, struct color_table *table)
{
	int32_t count = MIN(rotation->count, (int32_t)table->count - rotation->first);
	if (count <= 0)
		return;
	int32_t shift = rotation->shift % count + count;
	uint32_t before[LENGTH(table->colors)], *range = table->colors + rotation->first;
	memcpy(before, range, (size_t)count * sizeof(*range));
	for (int32_t i = 0; i < count; i++)
		range[(i + shift) % count] = before[i];
}

void palette_pending_table(const struct palette *palette, struct color_table *table)
{
	struct color_table base;
	if (palette->base)
		palette_pending_table(palette->base, &base);
	*table = (struct color_table){.count = palette->plain.count, .opaque = true};
	for (size_t i = 0; i < table->count; i++) {
		uint32_t entry = entry_of(palette, palette->pending, i);
		table->colors[i] = palette->base ? base.colors[entry] : entry;
		table->opaque &= table->colors[i] >> 24 == 255;
	}
	list_for_each (struct palette_rotation, rotation, &palette->rotations, link)
		apply_rotation(rotation, table);
}

struct palette *palette_create(struct account *account, const struct color_table *table,
	struct palette *base, struct fault *fault)
{
	struct palette *palette = account_alloc(account, sizeof(*palette), fault);
	if (!palette)
		return NULL;
	*palette = (struct palette){.plain = *table, .account = account, .references = 1, .base = base};
	list_init(&palette->surfaces);
	list_init(&palette->rotations);
	list_init(&palette->drafts);
	list_init(&palette->mapped);
	list_init(&palette->base_link);
	list_init(&palette->review_link);
	if (base) {
		base->references++;
		list_append(&base->mapped, &palette->base_link);
		for (size_t i = 0; i < LENGTH(palette->indices); i++)
			palette->indices[i] = (uint8_t)i;
		resolve(palette, NULL, NULL, &palette->plain);
	}
	palette_pending_table(palette, &palette->table);
	return palette;
}

void palette_unref(struct palette *palette)
{
	if (!palette || --palette->references)
		return;
	list_remove(&palette->review_link);
	list_remove(&palette->base_link);
	palette_unref(palette->base);
	account_free(palette->account, palette, sizeof(*palette));
}

struct palette_draft *palette_draft(struct palette *palette, struct list *open, struct fault *fault)
{
	struct palette_draft *draft = find_draft(palette, open);
	if (draft)
		return draft;
	draft = account_alloc(palette->account, sizeof(*draft), fault);
	if (!draft)
		return NULL;
	palette->references++;
	draft->palette = palette;
	draft->open = open;
	list_append(&palette->drafts, &draft->link);
	list_append(open, &draft->open_link);
	return draft;
}

const struct color_table *palette_view(
	struct palette *palette, struct list *open, struct fault *fault)
{
	const struct palette_draft *base_draft = palette->base ? find_draft(palette->base, open) : NULL;
	if (!base_draft && !find_draft(palette, open))
		return &palette->plain;
	struct palette_draft *draft = palette_draft(palette, open, fault);
	if (!draft)
		return NULL;
	resolve(palette, draft, base_draft, &draft->view);
	return &draft->view;
}

void palette_review(struct palette *palette)
{
	if (list_empty(&palette->review_link))
		list_append(&palette->account->palettes, &palette->review_link);
}

void palette_visit(struct palette *palette, void (*visit)(struct surface *surface))
{
	list_for_each (struct surface, surface, &palette->surfaces, palette_link)
		visit(surface);
	list_for_each (struct palette, mapped, &palette->mapped, base_link)
		palette_visit(mapped, visit);
}

void palette_refresh(struct palette *palette, void (*recolored)(struct surface *surface))
{
	for (size_t i = 0; palette->base && i < palette->table.count; i++)
		palette->indices[i] = (uint8_t)entry_of(palette, palette->pending, i);
	resolve(palette, palette->pending, NULL, &palette->plain);
	palette->pending = NULL;
	struct color_table table;
	palette_pending_table(palette, &table);
	if (memcmp(table.colors, palette->table.colors, table.count * sizeof(*table.colors)) != 0) {
		palette->table = table;
		list_for_each (struct surface, surface, &palette->surfaces, palette_link)
			recolored(surface);
	}
	list_for_each (struct palette, mapped, &palette->mapped, base_link)
		palette_refresh(mapped, recolored);
}

void palette_draft_destroy(struct palette_draft *draft)
{
	struct palette *palette = draft->palette;
	list_remove(&draft->link);
	list_remove(&draft->open_link);
	account_free(palette->account, draft, sizeof(*draft));
	palette_unref(palette);
}
