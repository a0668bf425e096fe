/* The kernels of every vector level that paint many small rectangles at once. */
#pragma once

#include "render/pixel/vector/blends.h"

/* Goes through the rows of patches, some way ahead of the painting. */
struct scout {
	const struct patch *next, *end;
	const uint8_t *first_row;
	size_t size;
	ptrdiff_t y, height;
};

#define SCOUT_LEAD 12

ALWAYS_INLINE void scout_on(struct scout *scout, ptrdiff_t pitch)
{
	if (!scout)
		return;
	if (scout->y == scout->height) {
		if (scout->next == scout->end)
			return;
		const struct patch *patch = scout->next++;
		*scout = (struct scout){
			scout->next, scout->end, patch->to, (size_t)patch->width * 4, 0, patch->height};
	}
	prefetch_row(scout->first_row + scout->y++ * pitch, scout->size, true);
}

ALWAYS_INLINE void mix_patch(
	const struct recipe *recipe, struct patch patch, ptrdiff_t pitch, struct scout *scout)
{
	size_t size = (size_t)patch.width * 4;
	if (patch.width < LANES) {
		for (ptrdiff_t y = 0; y < patch.height; y++) {
			scout_on(scout, pitch);
			mix_few(recipe, (struct row){patch.to + y * pitch}, patch.width);
		}
	} else if (patch.width == LANES) {
		for (ptrdiff_t y = 0; y < patch.height; y++) {
			scout_on(scout, pitch);
			store(patch.to + y * pitch, mix_at(recipe, (struct row){patch.to + y * pitch}, 0));
		}
	} else if (patch.width <= 2 * LANES) {
		for (ptrdiff_t y = 0; y < patch.height; y++) {
			scout_on(scout, pitch);
			mix_pair(recipe, (struct row){patch.to + y * pitch}, size);
		}
	} else {
		for (ptrdiff_t y = 0; y < patch.height; y++) {
			scout_on(scout, pitch);
			mix_row(recipe, (struct row){patch.to + y * pitch}, size);
		}
	}
}

/* `scout` may be NULL. */
ALWAYS_INLINE void paint_patch(struct patch patch, ptrdiff_t pitch, struct scout *scout)
{
	const struct recipe replacing = {
		splat(patch.color), .mix = mix_copy, .solid = true, .fetched = true};
	const struct recipe blending = {
		splat(patch.color), .mix = mix_over, .solid = true, .fetched = true};
	if (patch.replaces)
		mix_patch(&replacing, patch, pitch, scout);
	else
		mix_patch(&blending, patch, pitch, scout);
}

static void patch(const struct patch *patches, size_t count, ptrdiff_t pitch)
{
	struct scout scout = {patches, prefetch_pays(pitch) ? patches + count : patches};
	for (int i = 0; i < SCOUT_LEAD; i++)
		scout_on(&scout, pitch);
	for (size_t i = 0; i < count; i++)
		paint_patch(patches[i], pitch, &scout);
}

static void patch_fetched(const struct patch *patches, size_t count, ptrdiff_t pitch)
{
	for (size_t i = 0; i < count; i++)
		paint_patch(patches[i], pitch, NULL);
}

ALWAYS_INLINE void fetch_tiny(const struct patch *patch, ptrdiff_t pitch)
{
	for (ptrdiff_t y = 0, last = patch->width * 4 - 1; y < patch->height; y++) {
		prefetch(patch->to + y * pitch, true);
		prefetch(patch->to + y * pitch + last, true);
	}
}

#define TINY_LEAD 2

/* These are asked for whole, which takes fewer steps than a scout does. */
static void patch_tiny(const struct patch *patches, size_t count, ptrdiff_t pitch)
{
	for (size_t i = 0; i < count + TINY_LEAD; i++) {
		if (i < count)
			fetch_tiny(&patches[i], pitch);
		if (i >= TINY_LEAD)
			paint_patch(patches[i - TINY_LEAD], pitch, NULL);
	}
}

static void use_vector_patches(struct kernels *table)
{
	table->patch = patch;
	table->patch_fetched = patch_fetched;
	/* A vector that most of them do not fill is slower than the level below. */
	if (LANES < PATCH_TINY)
		table->patch_tiny = patch_tiny;
}
