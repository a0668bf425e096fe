#include "daemon/state/tracking/lasting.h"

static bool asks_for_reboot(const struct resource *resource)
{
	return properties_word(&resource->properties, BLITD_PROPERTY_KEEP) == BLITD_KEEP_REBOOT;
}

static const struct resource *parent_of(const struct resource *resource)
{
	return properties_resource(&resource->properties, BLITD_PROPERTY_PARENT);
}

bool lasting_is_asked(const struct resource *resource)
{
	if (!resource->live || !resource_is_kept(resource))
		return false;
	/* An open edit may have a longer chain, which it will be refused for. */
	for (int depth = 0; resource && depth <= BLITD_MAX_DEPTH; depth++) {
		if (asks_for_reboot(resource))
			return true;
		resource = parent_of(resource);
	}
	return false;
}

static bool has_whole_parent(const struct tracker *tracker, const struct resource *resource)
{
	const struct item *parent = parent_of(resource) && !list_empty(&tracker->lasting)
		? tracker_find(tracker, parent_of(resource))
		: NULL;
	return parent && parent->reach == REACH_WHOLE;
}

bool lasting_concerns(
	const struct tracker *tracker, const struct resource *resource, const struct item *item)
{
	return item &&
		(item->lasting || item->in[TIER_DISK].filed || lasting_is_asked(resource) ||
			has_whole_parent(tracker, resource));
}

static const struct resource *resource_of(const struct item *item)
{
	return item->type == SUBJECT_RESOURCE ? item->subject : NULL;
}

bool lasting_is_root(const struct tracker *tracker, const struct item *item)
{
	if (item->type == SUBJECT_OWN)
		return ((const struct own_subject *)item->subject)->lasting;
	/* It is of use after a restart only, and so is for the disk when no other folder takes it. */
	if (item->type == SUBJECT_USER)
		return !tracker->has[TIER_MEMORY] || item->part->in[TIER_MEMORY].outcome == PART_FAILED;
	return resource_of(item) && resource_of(item)->live && asks_for_reboot(resource_of(item));
}

void lasting_set_root(struct tracker *tracker, struct item *item, bool is_root)
{
	if (!tracker->has[TIER_DISK] || is_root != list_empty(&item->root_link))
		return;
	list_remove(&item->root_link);
	if (is_root)
		list_append(&tracker->roots, &item->root_link);
	tracker->restructured = true;
}

void lasting_note_shape(struct tracker *tracker, const struct item *item)
{
	/* One that is mentioned may be a fallback that has only now come to be kept. */
	tracker->restructured |= item->lasting || (!item->record && item->mentions) ||
		(resource_of(item) && has_whole_parent(tracker, resource_of(item)));
}

static void set_lasting(const struct tracker *tracker, struct item *item, bool lasting)
{
	if (item->lasting == lasting)
		return;
	item->lasting = lasting;
	item->part->in[TIER_DISK].size += lasting ? item_size(item) : -item_size(item);
	item_mark_unsaved(tracker, item, TIER_DISK);
}

struct walk {
	struct tracker *tracker;
	struct list waiting;
};

static void reach(struct walk *walk, struct item *item, enum reach how_much)
{
	if (!item || !item->record || item->reach >= how_much)
		return;
	item->reach = how_much;
	list_remove(&item->lasting_link);
	list_append(&walk->waiting, &item->lasting_link);
}

/* Besides its parent, an object mentions only its `fallback`, `pressed` and `follow`. */
static void reach_mention(void *data, uint32_t *id, enum mention mention)
{
	struct walk *walk = data;
	if (mention != MENTION_SELF)
		reach(walk, tracker_item(walk->tracker, *id),
			mention == MENTION_OBJECT ? REACH_WHOLE : REACH_ITSELF);
}

static void reach_children(struct walk *walk, const struct resource *resource)
{
	if (!resource || resource_is_surface(resource))
		return;
	const struct container *container = ((const struct object *)resource)->container;
	if (container) {
		list_for_each (struct object, child, &container->children, sibling_link)
			reach(walk, tracker_find(walk->tracker, child), REACH_WHOLE);
	}
}

void lasting_review(struct tracker *tracker)
{
	if (!tracker->restructured)
		return;
	tracker->restructured = false;
	struct list unreached;
	list_append(&tracker->lasting, &unreached);
	list_remove(&tracker->lasting);
	list_for_each (struct item, item, &unreached, lasting_link)
		item->reach = REACH_NONE;

	struct walk walk = {tracker};
	list_init(&walk.waiting);
	list_for_each (struct item, item, &tracker->roots, root_link)
		reach(&walk, item, REACH_WHOLE);
	while (!list_empty(&walk.waiting)) {
		struct item *item = CONTAINER_OF(list_pop(&walk.waiting), struct item, lasting_link);
		list_append(&tracker->lasting, &item->lasting_link);
		set_lasting(tracker, item, true);
		record_visit_mentions(item->record, reach_mention, &walk);
		if (item->reach == REACH_WHOLE)
			reach_children(&walk, resource_of(item));
	}
	while (!list_empty(&unreached))
		set_lasting(tracker, CONTAINER_OF(list_pop(&unreached), struct item, lasting_link), false);
}
