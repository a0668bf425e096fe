/*
 * A small rectangle takes less time to fill than its rows take to arrive from memory. So they are
 * gathered, for a kernel that fetches one while it paints another.
 */
#include "render/batch/fills.h"

#include "render/pixel/format.h"
#include "util/inline.h"

#define MOST 64

/* The runner's state is copied here, where no store can change it. */
struct gatherer {
	struct image image;
	int32_t dx, dy;
	struct rect clip;
	int64_t budget;
	struct patch *patches;
	struct rect *areas; /* of the patches, in the image */
	size_t count;
	int32_t longest; /* of their sides */
};

ALWAYS_INLINE struct gatherer gatherer_of(const struct runner *runner, const struct rect *clip,
	struct patch patches[static MOST], struct rect areas[static MOST])
{
	const struct canvas *canvas = runner->canvas;
	return (struct gatherer){
		*canvas->image, canvas->dx, canvas->dy, *clip, runner->budget, patches, areas};
}

/* Takes on a rectangle, if a patch can do for it. */
ALWAYS_INLINE bool gather(
	struct gatherer *gatherer, const struct wire_paint *paint, struct rect bounds)
{
	struct rect area = rect_intersect(bounds, gatherer->clip);
	int64_t cost = rect_area(area) + PRIMITIVE_OVERHEAD;
	if (paint->style || (paint->blend != BLITD_BLEND_OVER && paint->blend != BLITD_BLEND_COPY) ||
		cost > gatherer->budget)
		return false;
	if (!rect_empty(area)) {
		if (rect_width(area) > PATCH_MAX_WIDTH)
			return false;
		bool opaque = paint->color >= COLOR_ALPHA;
		area = rect_move(area, gatherer->dx, gatherer->dy);
		gatherer->areas[gatherer->count] = area;
		gatherer->longest = MAX(gatherer->longest, MAX(rect_width(area), rect_height(area)));
		gatherer->patches[gatherer->count++] = (struct patch){
			.to = image_at(&gatherer->image, 0, area.y0) + (size_t)area.x0 * 4,
			.width = rect_width(area),
			.height = rect_height(area),
			.color = opaque ? paint->color : color_premultiply(paint->color),
			.replaces = opaque || paint->blend == BLITD_BLEND_COPY,
		};
	}
	gatherer->budget -= cost;
	return true;
}

ALWAYS_INLINE void draw_gathered(const struct gatherer *gatherer, struct runner *runner)
{
	runner->budget = gatherer->budget;
	if (!gatherer->count)
		return;
	if (runner->damage)
		rect_log_add_all(runner->damage, gatherer->areas, gatherer->count);
	patch_kernel *paint = gatherer->longest <= PATCH_TINY ? kernels.patch_tiny : kernels.patch;
	paint(gatherer->patches, gatherer->count, (ptrdiff_t)gatherer->image.pitch);
}

static bool patches_serve(const struct runner *runner)
{
	return format_native(runner->canvas->image->format) && !runner->gradient;
}

size_t fills_of_singles(
	const struct primitive_rect *first, size_t room, struct runner *runner, const struct rect *clip)
{
	struct patch patches[MOST];
	struct rect areas[MOST];
	struct gatherer gatherer = gatherer_of(runner, clip, patches, areas);
	size_t taken = 0, most = patches_serve(runner) ? MIN(room / sizeof(*first), MOST) : 0;
	for (const struct primitive_rect *rect = first; taken < most; rect++, taken++) {
		if (rect->header != FILLS_HEADER || rect->stroke ||
			!gather(&gatherer, &rect->paint, covered(rect->x, rect->y, rect->width, rect->height)))
			break;
	}
	draw_gathered(&gatherer, runner);
	return taken;
}

size_t fills_of_run(const struct primitive_rects *run, size_t first, size_t end,
	struct runner *runner, const struct rect *clip)
{
	struct patch patches[MOST];
	struct rect areas[MOST];
	struct gatherer gatherer = gatherer_of(runner, clip, patches, areas);
	size_t taken = 0, most = patches_serve(runner) && !run->stroke ? MIN(end - first, MOST) : 0;
	for (const int32_t *at = run->rects + 4 * first; taken < most; at += 4, taken++) {
		if (!gather(&gatherer, &run->paint, covered(at[0], at[1], at[2], at[3])))
			break;
	}
	draw_gathered(&gatherer, runner);
	return taken;
}
