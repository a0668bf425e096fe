#include "state/tracker.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum subject_type {
	SUBJECT_RESOURCE,
	SUBJECT_PALETTE,
	SUBJECT_OWN,
};

/* It lasts while it has a record or another's mentions it, and holds its subject that long. */
struct item {
	void *subject;
	enum subject_type type;
	uint32_t id;
	uint32_t mentions, needs; /* by other records; `needs` are some of the mentions */
	bool recorded;
	struct list dirty_link;
	struct buffer links; /* struct link: what its record mentions */
};

struct link {
	struct item *item;
	bool needed;
};

static int compare(const void *a, const void *b)
{
	uintptr_t ours = (uintptr_t)((const struct item *)a)->subject;
	uintptr_t theirs = (uintptr_t)((const struct item *)b)->subject;
	return (ours > theirs) - (ours < theirs);
}

static struct item *find(const struct tracker *tracker, void *subject)
{
	struct item **found = tfind(&(struct item){subject}, &tracker->items, compare);
	return found ? *found : NULL;
}

static struct item **slot_of(const struct tracker *tracker, uint32_t id)
{
	return (struct item **)tracker->by_id.data + id - 1;
}

static void give_id_back(struct tracker *tracker, uint32_t id)
{
	*slot_of(tracker, id) = NULL;
	*(uint32_t *)buffer_add(&tracker->spare_ids, sizeof(id)) = id;
}

/* 0 if there is none. */
static uint32_t take_id(struct tracker *tracker)
{
	struct buffer *spare = &tracker->spare_ids;
	if (spare->size) {
		spare->size -= sizeof(uint32_t);
		return ((uint32_t *)spare->data)[spare->size / sizeof(uint32_t)];
	}
	size_t id = tracker->by_id.size / sizeof(struct item *) + 1;
	bool fits = id <= BLITD_MAX_ID && buffer_reserve(spare, id * sizeof(uint32_t)) &&
		buffer_add(&tracker->by_id, sizeof(struct item *));
	return fits ? (uint32_t)id : 0;
}

static struct item *find_or_add(struct tracker *tracker, void *subject, enum subject_type type)
{
	struct item *item = find(tracker, subject);
	uint32_t id = item ? 0 : take_id(tracker);
	if (!id)
		return item;
	item = malloc(sizeof(*item));
	if (item)
		*item = (struct item){subject, type, id};
	if (!item || !tsearch(item, &tracker->items, compare)) {
		give_id_back(tracker, id);
		free(item);
		return NULL;
	}
	*slot_of(tracker, id) = item;
	list_init(&item->dirty_link);
	if (type == SUBJECT_RESOURCE)
		resource_ref(subject)->watchers++;
	else if (type == SUBJECT_PALETTE)
		((struct palette *)subject)->references++;
	return item;
}

static void item_destroy(struct tracker *tracker, struct item *item)
{
	tdelete(item, &tracker->items, compare);
	give_id_back(tracker, item->id);
	list_remove(&item->dirty_link);
	if (item->type == SUBJECT_RESOURCE) {
		((struct resource *)item->subject)->watchers--;
		resource_unref(item->subject);
	} else if (item->type == SUBJECT_PALETTE) {
		palette_unref(item->subject);
	}
	buffer_finish(&item->links);
	free(item);
}

static void mark(struct tracker *tracker, struct item *item)
{
	if (item && list_empty(&item->dirty_link))
		list_append(&tracker->dirty, &item->dirty_link);
}

static enum blitd_keep keep_of(const struct resource *resource)
{
	return resource->live ? properties_word(&resource->properties, BLITD_PROPERTY_KEEP) : 0;
}

void tracker_note_resource(struct tracker *tracker, struct resource *resource)
{
	bool kept = keep_of(resource) >= tracker->least_keep;
	struct item *item =
		kept ? find_or_add(tracker, resource, SUBJECT_RESOURCE) : find(tracker, resource);
	tracker->forgetful |= kept && !item;
	/* What comes and goes between two saves is not held until the second. */
	if (item && !resource->live && !item->recorded && !item->mentions)
		item_destroy(tracker, item);
	else
		mark(tracker, item);
}

void tracker_note_palette(struct tracker *tracker, struct palette *palette)
{
	mark(tracker, find(tracker, palette));
}

void tracker_note_own(struct tracker *tracker, struct own_subject *subject)
{
	struct item *item = find_or_add(tracker, subject, SUBJECT_OWN);
	tracker->forgetful |= !item;
	mark(tracker, item);
}

static uint32_t mention(struct encoder *encoder, void *subject, enum subject_type type, bool needed)
{
	struct tracker *tracker = CONTAINER_OF(encoder, struct tracker, encoder);
	struct item *item = buffer_reserve(&tracker->links, sizeof(struct link))
		? find_or_add(tracker, subject, type)
		: NULL;
	encoder->failed |= !item;
	if (!item)
		return 0;
	*(struct link *)buffer_add(&tracker->links, sizeof(struct link)) = (struct link){item, needed};
	item->mentions++;
	if (needed && item->needs++ == 0 && !item->recorded)
		mark(tracker, item);
	return item->id;
}

static uint32_t mention_resource(struct encoder *encoder, struct resource *resource, bool needed)
{
	return mention(encoder, resource, SUBJECT_RESOURCE, needed);
}

static uint32_t mention_palette(struct encoder *encoder, struct palette *palette)
{
	return mention(encoder, palette, SUBJECT_PALETTE, true);
}

static bool is_wanted(const struct tracker *tracker, const struct item *item)
{
	if (item->type != SUBJECT_RESOURCE)
		return item->needs || item->type == SUBJECT_OWN;
	struct resource *resource = item->subject;
	return keep_of(resource) >= tracker->least_keep ||
		(item->needs && (resource_is_surface(resource) || keep_of(resource)));
}

static void drop_links(struct tracker *tracker, struct buffer *links)
{
	for (size_t i = 0; i < links->size / sizeof(struct link); i++) {
		struct link link = ((struct link *)links->data)[i];
		link.item->mentions--;
		link.item->needs -= link.needed;
		if (link.item->recorded ? !is_wanted(tracker, link.item) : !link.item->mentions)
			mark(tracker, link.item);
	}
	buffer_finish(links);
}

/* Returns the pixels that belong with it, if any. */
static struct pixels *encode(struct encoder *encoder, const struct item *item)
{
	if (item->type == SUBJECT_OWN) {
		((struct own_subject *)item->subject)->encode(item->subject, encoder);
	} else if (item->type == SUBJECT_PALETTE) {
		encode_palette(encoder, item->subject);
	} else if (resource_is_surface(item->subject)) {
		const struct surface *surface = item->subject;
		encode_surface(encoder, surface);
		return surface->flips || surface->blank ? NULL : surface->pixels;
	} else {
		encode_object(encoder, item->subject);
	}
	return NULL;
}

static bool add_change(struct tracker *tracker, struct pixels *pixels)
{
	const struct encoder *encoder = &tracker->encoder;
	size_t chunks = pixels ? chunks_in(image_size(&pixels->image)) : 0;
	size_t size = sizeof(struct record) + chunks * sizeof(struct chunk_hash);
	size = (size + encoder->requests.size + 7) / 8 * 8;
	struct record *record =
		buffer_reserve(&tracker->changes, sizeof(struct change)) ? calloc(1, size) : NULL;
	if (!record)
		return false;
	*record = (struct record){(uint32_t)size, encoder->id, encoder->kind, encoder->uid,
		(uint32_t)chunks, (uint32_t)encoder->requests.size, encoder->age, 0, encoder->deadline,
		encoder->phase.place, encoder->phase.time};
	if (encoder->requests.size)
		memcpy(record_requests(record), encoder->requests.data, encoder->requests.size);
	*(struct change *)buffer_add(&tracker->changes, sizeof(struct change)) = (struct change){
		record, record->id, pixels ? pixels_ref(pixels) : NULL, pixels ? &pixels->image : NULL};
	return true;
}

static bool collect(struct tracker *tracker, struct item *item, struct folder *folder)
{
	struct encoder *encoder = &tracker->encoder;
	buffer_clear(&encoder->requests);
	*encoder = (struct encoder){.id = item->id,
		.requests = encoder->requests,
		.resource_id = mention_resource,
		.palette_id = mention_palette};
	struct pixels *pixels = is_wanted(tracker, item) ? encode(encoder, item) : NULL;
	bool recorded = encoder->kind != RECORD_DELETED;
	if ((recorded || item->recorded) &&
		(encoder->failed || !folder_reserve(folder, item->id) || !add_change(tracker, pixels))) {
		drop_links(tracker, &tracker->links);
		return false;
	}
	list_remove(&item->dirty_link);
	item->recorded = recorded;
	drop_links(tracker, &item->links);
	item->links = tracker->links;
	tracker->links = (struct buffer){0};
	if (!recorded && !item->mentions)
		item_destroy(tracker, item);
	return true;
}

bool tracker_collect(struct tracker *tracker, struct folder *folder)
{
	while (!list_empty(&tracker->dirty))
		if (!collect(tracker, CONTAINER_OF(tracker->dirty.next, struct item, dirty_link), folder))
			return false;
	return !tracker->forgetful;
}

void tracker_end_save(struct tracker *tracker, bool saved)
{
	const struct change *changes = tracker->changes.data;
	for (size_t i = 0; i < tracker->changes.size / sizeof(*changes); i++) {
		if (!saved && changes[i].pixels)
			mark(tracker, *slot_of(tracker, changes[i].id));
		pixels_unref(changes[i].pixels);
	}
	buffer_clear(&tracker->changes);
}

void tracker_init(struct tracker *tracker, enum blitd_keep least_keep)
{
	*tracker = (struct tracker){.least_keep = least_keep};
	list_init(&tracker->dirty);
}

void tracker_finish(struct tracker *tracker)
{
	const struct change *changes = tracker->changes.data;
	for (size_t i = 0; i < tracker->changes.size / sizeof(*changes); i++)
		free(changes[i].record);
	tracker_end_save(tracker, true);
	for (uint32_t id = 1; id <= tracker->by_id.size / sizeof(struct item *); id++)
		if (*slot_of(tracker, id))
			item_destroy(tracker, *slot_of(tracker, id));
	buffer_finish(&tracker->changes);
	buffer_finish(&tracker->by_id);
	buffer_finish(&tracker->spare_ids);
	buffer_finish(&tracker->encoder.requests);
}
