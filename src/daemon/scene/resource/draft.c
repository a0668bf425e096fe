#include "daemon/scene/resource/draft.h"

#include "daemon/scene/private.h"

/* So few rectangles are always published one by one. */
#define FEW_RECTS 64
/* Pixels. Past this, rectangles that lie on top of each other are not copied one by one. */
#define MOST_COPIED (INT64_C(1) << 28)

struct draft *draft_find(const struct surface *surface, const void *owner)
{
	list_for_each (struct draft, draft, &surface->drafts, link)
		if (draft->owner == owner)
			return draft;
	return NULL;
}

struct draft *draft_ref(struct surface *surface, const void *owner, struct fault *fault)
{
	struct draft *draft = draft_find(surface, owner);
	if (!draft) {
		draft = account_alloc(surface->resource.account, sizeof(*draft), fault);
		if (!draft)
			return NULL;
		draft->surface = surface_from(resource_ref(&surface->resource));
		draft->owner = owner;
		list_append(&surface->drafts, &draft->link);
		list_init(&draft->open_link);
	}
	draft->references++;
	return draft;
}

void draft_charge_changes(struct draft *draft)
{
	struct account *account = draft->surface->resource.account;
	struct fault ignored;
	account_refund(account, draft->changes_charge);
	if (!account_charge(account, draft->changes.rects.capacity, &ignored)) {
		buffer_finish(&draft->changes.rects);
		draft->changes.overflowed = !rect_empty(draft->changes.bounds);
	}
	draft->changes_charge = draft->changes.rects.capacity;
}

void draft_unref(struct draft *draft)
{
	if (--draft->references)
		return;
	struct resource *surface = &draft->surface->resource;
	list_remove(&draft->link);
	list_remove(&draft->open_link);
	pixels_unref(draft->pixels);
	rect_log_finish(&draft->changes);
	draft_charge_changes(draft);
	account_free(surface->account, draft, sizeof(*draft));
	resource_unref(surface);
}

static bool is_open(const struct draft *draft)
{
	return !list_empty(&draft->open_link);
}

static bool replace_pixels(struct draft *draft, int *fd, struct fault *fault)
{
	const struct surface *surface = draft->surface;
	const struct image *published = &surface->pixels->image;
	struct pixels *pixels = pixels_create(surface->resource.account, published, fd, fault);
	if (!pixels)
		return false;
	if (is_open(draft))
		image_copy(&pixels->image, &draft->pixels->image, image_bounds(published));
	else if (!surface->flips)
		draft->stale = surface->blank ? (struct rect){0} : image_bounds(published);
	pixels_unref(draft->pixels);
	draft->pixels = pixels;
	return true;
}

bool draft_open(struct draft *draft, struct list *open, struct fault *fault)
{
	if (!draft->pixels && !replace_pixels(draft, NULL, fault))
		return false;
	/* With no edits to lose, it can catch up. */
	if (rect_empty(draft->changes.bounds) && !rect_empty(draft->stale)) {
		image_copy(&draft->pixels->image, &draft->surface->pixels->image, draft->stale);
		draft->stale = (struct rect){0};
	}
	if (!is_open(draft)) {
		draft->clip = RECT_EVERYWHERE;
		list_append(open, &draft->open_link);
	}
	return true;
}

static bool check_only_writer(const struct draft *draft, struct fault *fault)
{
	list_for_each (struct draft, other, &draft->surface->drafts, link)
		if (other != draft && other->pixels)
			return FAIL(fault, BLITD_ERROR_STATE, "surface",
				"another connection writes this flip surface; end that one, or make another surface");
	return true;
}

bool draft_lock(struct draft *draft, struct list *open, uint32_t id, int *fd, struct fault *fault)
{
	*fd = -1;
	if (draft->surface->flips && !check_only_writer(draft, fault))
		return false;
	if (draft->holder != id || !draft->pixels)
		draft->mapped_pages = 0;
	if (!(draft->mapped_pages >> draft->page & 1) && !replace_pixels(draft, fd, fault))
		return false;
	draft->mapped_pages |= 1 << draft->page;
	draft->holder = id;
	draft->locked = true;
	draft->last = false;
	return draft_open(draft, open, fault);
}

bool draft_check_unlocked(const struct draft *draft, struct fault *fault)
{
	return !draft->locked ||
		FAIL(fault, BLITD_ERROR_STATE, "surface", "a surface is still locked; unlock it first");
}

struct pixels *draft_view(const struct draft *draft)
{
	return is_open(draft) ? draft->pixels : draft->surface->pixels;
}

/* The first picture of a surface is often its only one: hand it over, and keep no second copy. */
static bool hands_over(const struct draft *draft)
{
	return draft->surface->blank && !draft->pixels->shared && rect_empty(draft->stale);
}

bool draft_prepare(struct draft *draft, struct fault *fault)
{
	struct surface *surface = draft->surface;
	if (!draft_check_unlocked(draft, fault))
		return false;
	if (surface->flips || surface->pixels->references == 1 || rect_empty(draft->changes.bounds) ||
		hands_over(draft))
		return true;
	const struct image *pinned = &surface->pixels->image;
	struct pixels *copy = pixels_create(surface->resource.account, pinned, NULL, fault);
	if (!copy)
		return false;
	image_copy(&copy->image, pinned, image_bounds(pinned));
	pixels_unref(surface->pixels);
	surface->pixels = copy;
	return true;
}

static void close_draft(struct draft *draft)
{
	list_remove(&draft->open_link);
	rect_log_clear(&draft->changes);
	if (draft->last) {
		pixels_unref(draft->pixels);
		draft->pixels = NULL;
		draft->holder = 0;
		rect_log_finish(&draft->changes);
	}
	draft_charge_changes(draft);
	draft->locked = draft->last = false;
}

/* A short row costs about as much as a cache line. */
static int64_t cost_of(const struct rect *rects, size_t count)
{
	int64_t cost = 0;
	for (size_t i = 0; i < count; i++)
		cost += (int64_t)(rect_width(rects[i]) + 32) * rect_height(rects[i]);
	return cost;
}

/*
 * The rectangles to publish. Their bounds are quicker when they are many or dense, and just as
 * right unless another connection has published in between them.
 */
static const struct rect *changed_rects(const struct draft *draft, size_t *count)
{
	const struct rect *bounds = &draft->changes.bounds;
	const struct rect *rects = rect_log_get(&draft->changes, count);
	bool exact = *count <= FEW_RECTS || !rect_empty(rect_intersect(draft->stale, *bounds));
	if (cost_of(rects, *count) < rect_area(*bounds) + (exact ? MOST_COPIED : 0))
		return rects;
	*count = 1;
	return bounds;
}

void draft_publish(struct draft *draft, const struct scene *scene)
{
	struct surface *surface = draft->surface;
	struct rect bounds = draft->changes.bounds;
	if (!rect_empty(bounds)) {
		size_t count;
		const struct rect *rects = changed_rects(draft, &count);
		if (surface->flips) {
			struct pixels *shown = surface->pixels;
			surface->pixels = draft->pixels;
			draft->pixels = shown;
			draft->page ^= 1;
		} else if (hands_over(draft)) {
			pixels_unref(surface->pixels);
			surface->pixels = pixels_ref(draft->pixels);
			draft->last = true;
		} else {
			for (size_t i = 0; i < count; i++)
				image_copy(&surface->pixels->image, &draft->pixels->image, rects[i]);
		}
		surface->blank = false;
		if (!surface->flips) {
			pixels_note_written(surface->pixels, rects, count);
			resource_note_change(scene, &surface->resource);
			list_for_each (struct draft, other, &surface->drafts, link)
				if (other != draft)
					other->stale = rect_union(other->stale, bounds);
		}
		bool piled = cost_of(rects, count) > 4 * cost_of(&bounds, 1);
		surface_damage(scene, surface, piled ? &bounds : rects, piled ? 1 : count, bounds);
	}
	close_draft(draft);
}

void draft_discard(struct draft *draft)
{
	/* A lock that never ended did not say what it wrote. */
	struct rect spoilt =
		draft->locked ? image_bounds(&draft->pixels->image) : draft->changes.bounds;
	if (!draft->surface->flips)
		draft->stale = rect_union(draft->stale, spoilt);
	/* An unlock with `last` may have been skipped, and the owner has unmapped the memory. */
	draft->holder = 0;
	close_draft(draft);
}
