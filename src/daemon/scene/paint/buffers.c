#include "daemon/scene/paint/buffers.h"

#include "daemon/scene/layout/cost.h"
#include "daemon/scene/layout/effects.h"
#include "daemon/scene/paint/finish.h"
#include "daemon/scene/paint/paint.h"
#include "daemon/scene/tree/damage.h"

/* Of content that takes more screens than this, only what is in view is kept, and a margin. */
#define WHOLE_SCREENS 2
#define MARGIN 256
#define MOST_SCREENS 8
/* A window has this much to spare, so that content which stirs needs no new buffer. */
#define SLACK 16

/* What can be seen in an object's parent, in the coordinates of that. */
static struct rect seen_around(const struct object *object)
{
	const struct object *parent = object->parent;
	struct rect seen = {0};
	if (!parent || !object->opacity)
		return seen;
	if (!parent->resource.account) {
		const struct scene *scene = object_scene(object);
		for (size_t i = 0; i < scene->view_count; i++)
			seen = rect_union(seen, scene->views[i].area);
		return seen;
	}
	seen = parent->offscreen
		? object_offscreen(parent)->window
		: rect_move(seen_around(parent), -parent->geometry.x, -parent->geometry.y);
	return rect_intersect(seen, parent->geometry.clip);
}

static bool fits(struct rect window, int64_t most)
{
	return rect_area(window) <= most && rect_width(window) <= BLITD_MAX_SIDE &&
		rect_height(window) <= BLITD_MAX_SIDE;
}

/* Returns what the buffer must hold, and gives what a new one should. */
static struct rect find_window(const struct offscreen *offscreen, struct rect *roomy)
{
	const struct object *object = offscreen->object;
	const struct effects *effects = &offscreen->effects;
	struct rect seen = rect_intersect(seen_around(object), object->node.bounds);
	int32_t border = blur_reach(effects->blur) + MAX(effects->shadow, -effects->shadow) + 1;
	struct rect whole = rect_grow(object_content_bounds(object), border);
	*roomy = rect_grow(whole, SLACK);
	if (rect_empty(seen))
		return seen;
	if (fits(*roomy, WHOLE_SCREENS * cost_of_screen(object_scene(object))))
		return whole;
	seen = rect_move(seen, -object->geometry.x, -object->geometry.y);
	seen = rect_grow(
		effects->transformed ? transform_source(&effects->transform, seen) : seen, border);
	*roomy = rect_intersect(*roomy, rect_grow(seen, MARGIN));
	return rect_intersect(whole, seen);
}

static struct pixels *create_plane(
	const struct offscreen *offscreen, const struct wire_format *format)
{
	int32_t width = rect_width(offscreen->window), height = rect_height(offscreen->window);
	struct fault ignored;
	return pixels_create(offscreen->object->resource.account,
		&(struct image){NULL, image_pitch(format, width), width, height, format}, NULL, &ignored);
}

static bool create_pixels(struct offscreen *offscreen)
{
	if (!fits(offscreen->window, MOST_SCREENS * cost_of_screen(object_scene(offscreen->object))))
		return false;
	offscreen->pixels = create_plane(offscreen, FORMAT(ARGB8888));
	if (!offscreen->pixels || !offscreen->effects.shadow_color)
		return offscreen->pixels;
	offscreen->alpha = create_plane(offscreen, FORMAT(A8));
	offscreen->blurred = create_plane(offscreen, FORMAT(A8));
	return offscreen->alpha && offscreen->blurred;
}

static void do_without(struct offscreen *offscreen, struct rect window)
{
	offscreen_drop_pixels(offscreen);
	offscreen->window = window;
}

/*
 * Children can lie anywhere, so no commit knows how large a buffer will be. The buffers in view are
 * therefore held to the user's limit here.
 */
static void provide(struct offscreen *offscreen)
{
	const struct object *object = offscreen->object;
	struct account *account = object->resource.account;
	struct rect roomy, window = find_window(offscreen, &roomy);
	if (rect_empty(window)) {
		offscreen_drop_pixels(offscreen);
		return;
	}
	bool had = offscreen->pixels, was_plain = !had && !rect_empty(offscreen->window);
	int64_t screen = cost_of_screen(account->scene);
	account->offscreen_cost += effects_cost(&offscreen->effects, window, screen);
	if (account->offscreen_cost > account->limits->paint * screen) {
		do_without(offscreen, window);
	} else if (!had || !rect_contains(offscreen->window, window) ||
		rect_area(offscreen->window) > 2 * rect_area(roomy)) {
		do_without(offscreen, roomy);
		if (!create_pixels(offscreen))
			do_without(offscreen, window);
		offscreen_spoil(offscreen, roomy);
	}
	if (offscreen->pixels ? was_plain : had)
		object_damage(object);
}

static struct canvas canvas_for(const struct offscreen *offscreen, struct rect area)
{
	return (struct canvas){
		&offscreen->pixels->image, -offscreen->window.x0, -offscreen->window.y0, area};
}

static void paint_content(const struct offscreen *offscreen, struct rect area)
{
	struct canvas canvas = canvas_for(offscreen, area);
	object_paint_content(offscreen->object, &canvas);
	finish_corners(&canvas, object_box(offscreen->object), offscreen->effects.radius);
}

/* The shadow is blurred again only where the outline of the content has changed. */
static bool repaint(const struct offscreen *offscreen, struct rect area)
{
	const struct effects *effects = &offscreen->effects;
	const struct image *image = &offscreen->pixels->image;
	struct rect window = offscreen->window;
	paint_content(offscreen, area);
	area = rect_move(area, -window.x0, -window.y0);
	if (effects->shadow_color) {
		const struct image *alpha = &offscreen->alpha->image, *blurred = &offscreen->blurred->image;
		struct rect changed = finish_take_alpha(alpha, image, area);
		changed =
			rect_intersect(rect_grow(changed, blur_reach(effects->blur)), image_bounds(image));
		if (!rect_empty(changed) && !blur_area(effects->blur, blurred, changed, alpha))
			return false;
		changed = rect_intersect(
			rect_move(changed, effects->shadow, effects->shadow), image_bounds(image));
		if (!rect_equal(rect_union(area, changed), area)) {
			area = rect_union(area, changed);
			paint_content(offscreen, rect_move(area, window.x0, window.y0));
		}
		finish_shadow(image, area, blurred, effects->shadow, effects->shadow_color);
	}
	pixels_note_written(offscreen->pixels, &area, 1);
	return true;
}

static void refresh(struct offscreen *offscreen)
{
	while (offscreen->stale_count) {
		if (!repaint(offscreen, offscreen->stale[--offscreen->stale_count])) {
			do_without(offscreen, offscreen->window);
			object_damage(offscreen->object);
		}
	}
}

/* What is in view is found from the top down, and then painted from the bottom up. */
void scene_prepare_paint(struct scene *scene)
{
	struct offscreen *at_depth[BLITD_MAX_DEPTH + 1] = {0};
	list_for_each (struct offscreen, offscreen, &scene->offscreens, link) {
		size_t depth = (size_t)object_depth(offscreen->object);
		offscreen->next_at_depth = at_depth[depth];
		at_depth[depth] = offscreen;
		offscreen->object->resource.account->offscreen_cost = 0;
	}
	for (size_t depth = 0; depth < LENGTH(at_depth); depth++)
		for (struct offscreen *each = at_depth[depth]; each; each = each->next_at_depth)
			provide(each);
	for (size_t depth = LENGTH(at_depth); depth-- > 0;)
		for (struct offscreen *each = at_depth[depth]; each; each = each->next_at_depth)
			refresh(each);
}
