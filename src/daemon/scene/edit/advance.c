/* The edits that no request makes. They cannot fail, and so are never discarded. */
#include "daemon/scene/edit/apply.h"
#include "daemon/scene/edit/set.h"

/* Of a budget. */
#define MARK_COST 512

static bool has_sequel(const struct edit *edit, int64_t now)
{
	const struct alarm *alarm = edit->timeline.alarms;
	return (alarm && alarm->due <= now) || edit->changes.count || edit->changes.stale ||
		!list_empty(&edit->account->palettes);
}

bool edit_is_due(const struct edit *edit)
{
	const struct account *account = edit->account;
	return edit->settling || has_sequel(edit, scene_now(account->scene)) ||
		!list_empty(&edit->changes.woken) || !list_empty(&edit->orphans) ||
		!list_empty(&account->transients);
}

bool edit_is_busy(const struct edit *edit)
{
	return edit_holder(edit) == edit || !list_empty(&edit->account->trash) ||
		(!edit_holder(edit) && (edit->settling || !list_empty(&edit->orphans)));
}

static void mark_all(struct edit *edit)
{
	list_for_each (struct object, object, &edit->account->scene->top_level.children, sibling_link)
		if (object->resource.account == edit->account)
			object_mark(object, DIRTY_SUBTREE | (object_tracks_parent(object) ? DIRTY_PAINT : 0));
	edit->changes.stale = false;
}

/* Takes one thing off the lists of what is to be looked at. Returns false if they are empty. */
static bool take_next(struct edit *edit)
{
	struct account *account = edit->account;
	if (!list_empty(&edit->orphans)) {
		edit_remove(CONTAINER_OF(list_pop(&edit->orphans), struct resource, owner_link));
	} else if (!list_empty(&edit->changes.woken)) {
		struct wakeup *wakeup = CONTAINER_OF(list_pop(&edit->changes.woken), struct wakeup, link);
		object_mark(wakeup->object, DIRTY_ALL);
	} else if (!list_empty(&account->transients)) {
		struct surface *surface =
			CONTAINER_OF(list_pop(&account->transients), struct surface, review_link);
		if (surface_is_abandoned(surface))
			edit_remove(&surface->resource);
	} else {
		return false;
	}
	return true;
}

static bool gather(struct edit *edit, int64_t *budget)
{
	/* Frames wait for a sequel, so it takes on nothing else. */
	for (; !edit->settling && *budget > 0 && take_next(edit); *budget -= MARK_COST)
		continue;
	if (*budget <= 0 || !timeline_ring(&edit->timeline, budget))
		return false;
	if (edit->changes.stale)
		mark_all(edit);
	list_for_each (struct palette, palette, &edit->account->palettes, review_link)
		palette_prepare(palette);
	edit->phase = EDIT_OPEN;
	return true;
}

static bool prepare_and_apply(struct edit *edit, int64_t *budget)
{
	struct fault ignored;
	enum work work = edit_prepare(edit, &edit->hold, false, budget, &ignored);
	assert(work != WORK_FAILED);
	if (work == WORK_LEFT || !hold_work(&edit->hold, budget))
		return false;
	for (struct list *palettes = &edit->account->palettes; !list_empty(palettes);)
		palette_apply(CONTAINER_OF(list_pop(palettes), struct palette, review_link), false);
	int64_t cost = edit_apply_cost(edit);
	edit_apply(edit);
	*budget -= cost;
	return true;
}

static void begin_edit(struct edit *edit, int64_t now)
{
	edit_hold(edit, edit);
	edit->timeline.now = now;
	edit->phase = EDIT_RINGING;
}

/* A sequel keeps the time of its edit, or a slow crowd would never settle. */
static void settle(struct edit *edit)
{
	timeline_tick(&edit->timeline, scene_now(edit->account->scene));
	edit->settling = has_sequel(edit, edit->timeline.now) && edit->sequels++ < EDIT_MOST_ROUNDS;
	if (edit->settling)
		begin_edit(edit, edit->timeline.now);
	else
		edit->sequels = 0;
}

bool edit_advance(struct edit *edit, bool begin, int64_t *budget)
{
	if (!edit_holder(edit) && edit->settling)
		settle(edit);
	if (!edit_holder(edit) && (begin ? edit_is_due(edit) : !list_empty(&edit->orphans)))
		begin_edit(edit, scene_now(edit->account->scene));
	while (edit_holder(edit) == edit) {
		if ((edit->phase == EDIT_RINGING && !gather(edit, budget)) ||
			(edit->phase < EDIT_APPLIED && !prepare_and_apply(edit, budget)) ||
			!hold_release(&edit->hold, budget) || !edit_close(edit, budget))
			return false;
		edit_release(edit);
		settle(edit);
	}
	return pixels_empty_trash(edit->account, budget);
}
