#include "daemon/scene/paint/item.h"

#include "render/image/alpha_map.h"
#include "render/image/mix.h"
#include "render/pixel/blend.h"

/* The most pixels that are mixed at once. Each level of the tree may have them on the stack. */
#define MIX_PIXELS 8192
/* A part of a subtree is mixed whole if its items cover this share of it, or it is this small. */
#define MIX_DENSITY 4
#define LEAST_MIX 1024

__attribute__((noinline)) static void mix_part(
	const struct paint_item *subtree, const struct canvas *under, struct index_hit *hits)
{
	_Alignas(64) uint32_t room[MIX_PIXELS];
	struct image copy;
	struct canvas canvas = mix_begin(under, room, &copy);
	paint_items_draw(subtree - subtree->count, subtree->count, &canvas, hits);
	mix_end(under, &copy, subtree->opacity);
}

/* Halves the clip until its parts are small and full, so that the gaps between items cost little.
 */
static void draw_subtree(
	const struct paint_item *subtree, struct canvas canvas, struct index_hit *hits)
{
	struct rect bounds = {0};
	int64_t covered = 0;
	for (const struct paint_item *item = subtree - subtree->count; item < subtree; item++) {
		struct rect part = rect_intersect(item->clip, canvas.clip);
		if (item->type == PAINT_SUBTREE || rect_empty(part))
			continue;
		bounds = rect_union(bounds, part);
		covered += rect_area(part);
	}
	if (!covered)
		return;
	canvas.clip = bounds;
	if (rect_area(bounds) <= CLAMP(covered * MIX_DENSITY, LEAST_MIX, MIX_PIXELS)) {
		mix_part(subtree, &canvas, hits);
		return;
	}
	/* Long rows are drawn faster, so parts stay wider than they are high. */
	struct canvas rest = canvas;
	if (rect_width(bounds) > 16 * rect_height(bounds))
		canvas.clip.x1 = rest.clip.x0 = bounds.x0 + rect_width(bounds) / 2;
	else
		canvas.clip.y1 = rest.clip.y0 = bounds.y0 + rect_height(bounds) / 2;
	draw_subtree(subtree, canvas, hits);
	draw_subtree(subtree, rest, hits);
}

static void draw_item(const struct paint_item *item, struct rect clip, const struct canvas *canvas,
	struct index_hit *hits)
{
	struct rect own = rect_move(clip, -item->x, -item->y);
	struct rect area = rect_move(clip, canvas->dx, canvas->dy);
	if (item->type == PAINT_OBJECT) {
		struct canvas moved = {canvas->image, canvas->dx + item->x, canvas->dy + item->y, own};
		object_impl(item->object)
			->paint(item->object, &(struct painting){moved, item->opacity, hits});
	} else if (item->type == PAINT_SUBTREE) {
		draw_subtree(item, (struct canvas){canvas->image, canvas->dx, canvas->dy, clip}, hits);
	} else if (item->image->alpha_map) {
		alpha_map_over(canvas->image, area, item->image, own.x0, own.y0, item->opacity);
	} else {
		blend_image(
			canvas->image, area, item->image, own.x0, own.y0, BLITD_BLEND_OVER, item->opacity);
	}
}

void paint_items_draw(const struct paint_item *items, size_t count, const struct canvas *canvas,
	struct index_hit *hits)
{
	while (count) {
		const struct paint_item *item = &items[--count];
		struct rect clip = rect_intersect(item->clip, canvas->clip);
		if (!rect_empty(clip))
			draw_item(item, clip, canvas, hits);
		if (item->type == PAINT_SUBTREE)
			count -= item->count;
	}
}
