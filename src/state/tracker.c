#include "state/tracker.h"

#include <search.h>
#include <stdlib.h>

enum subject_type {
	SUBJECT_RESOURCE,
	SUBJECT_PALETTE,
	SUBJECT_OWN,
};

/* The file holds outdated records too, and is rewritten beside itself; memory holds as many. */
#define RECORD_COPIES 4

/*
 * It holds its subject while it has a record or another's mentions it. After that it keeps its id
 * from being used again, until its record has left the folder too.
 */
struct item {
	void *subject; /* or NULL */
	enum subject_type type;
	uint32_t id;
	uint32_t mentions, needs; /* by other records; `needs` are some of the mentions */
	bool recorded, on_disk;
	struct part *part;
	struct list dirty_link, unsaved_link;
	uint64_t size; /* its share of the part's */
	struct record *record; /* only during a collection */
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

struct part *tracker_find_part(const struct tracker *tracker, uid_t uid)
{
	list_for_each (struct part, part, &tracker->parts, link)
		if (part->uid == uid)
			return part;
	return NULL;
}

static struct part *find_or_add_part(struct tracker *tracker, uid_t uid)
{
	struct part *part = tracker_find_part(tracker, uid);
	if (part || !(part = calloc(1, sizeof(*part))))
		return part;
	part->uid = uid;
	list_init(&part->dirty);
	list_init(&part->unsaved);
	list_append(uid == OWN_UID ? tracker->parts.next : &tracker->parts, &part->link);
	return part;
}

/* With no subject. Without the memory for one, the id is given back. */
static struct item *item_create(struct tracker *tracker, uint32_t id, uid_t uid)
{
	struct part *part = find_or_add_part(tracker, uid);
	struct item *item = part ? malloc(sizeof(*item)) : NULL;
	if (!item) {
		give_id_back(tracker, id);
		return NULL;
	}
	*item = (struct item){.id = id, .part = part};
	list_init(&item->dirty_link);
	list_init(&item->unsaved_link);
	part->item_count++;
	*slot_of(tracker, id) = item;
	return item;
}

static void item_destroy(struct tracker *tracker, struct item *item)
{
	give_id_back(tracker, item->id);
	list_remove(&item->unsaved_link);
	item->part->item_count--;
	free(item);
}

static uid_t uid_of(const void *subject, enum subject_type type)
{
	if (type == SUBJECT_RESOURCE)
		return ((const struct resource *)subject)->account->uid;
	return type == SUBJECT_PALETTE ? ((const struct palette *)subject)->account->uid : OWN_UID;
}

static struct item *find_or_add(struct tracker *tracker, void *subject, enum subject_type type)
{
	struct item *item = find(tracker, subject);
	uint32_t id = item ? 0 : take_id(tracker);
	if (!id || !(item = item_create(tracker, id, uid_of(subject, type))))
		return item;
	item->subject = subject;
	item->type = type;
	if (!tsearch(item, &tracker->items, compare)) {
		item_destroy(tracker, item);
		return NULL;
	}
	if (type == SUBJECT_RESOURCE)
		resource_ref(subject)->watchers++;
	else if (type == SUBJECT_PALETTE)
		((struct palette *)subject)->references++;
	return item;
}

static void let_go(struct tracker *tracker, struct item *item)
{
	tdelete(item, &tracker->items, compare);
	list_remove(&item->dirty_link);
	if (item->type == SUBJECT_RESOURCE) {
		((struct resource *)item->subject)->watchers--;
		resource_unref(item->subject);
	} else if (item->type == SUBJECT_PALETTE) {
		palette_unref(item->subject);
	}
	buffer_finish(&item->links);
	item->subject = NULL;
	if (!item->on_disk)
		item_destroy(tracker, item);
}

bool tracker_inherit(struct tracker *tracker, const struct folder *folder)
{
	for (size_t id = 1; id < folder_id_count(folder); id++) {
		if (!take_id(tracker))
			return false;
		*slot_of(tracker, (uint32_t)id) = NULL;
	}
	for (size_t id = folder_id_count(folder); id-- > 1;) {
		const struct record *record = folder_record(folder, id);
		if (!record) {
			give_id_back(tracker, (uint32_t)id);
			continue;
		}
		bool own = record->kind == RECORD_OUTPUTS || record->kind == RECORD_POINTER;
		struct item *item = item_create(tracker, (uint32_t)id, own ? OWN_UID : record->uid);
		if (!item)
			return false;
		item->on_disk = true;
		list_append(&item->part->unsaved, &item->unsaved_link);
		item->part->saved_size += (uint64_t)record->size * RECORD_COPIES +
			(uint64_t)record->chunk_count * STATE_CHUNK_SIZE;
	}
	return true;
}

static void mark(struct item *item)
{
	if (item && list_empty(&item->dirty_link))
		list_append(&item->part->dirty, &item->dirty_link);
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
		let_go(tracker, item);
	else
		mark(item);
}

void tracker_note_palette(struct tracker *tracker, struct palette *palette)
{
	mark(find(tracker, palette));
}

void tracker_note_own(struct tracker *tracker, struct own_subject *subject)
{
	struct item *item = find_or_add(tracker, subject, SUBJECT_OWN);
	tracker->forgetful |= !item;
	mark(item);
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
		mark(item);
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
			mark(link.item);
	}
	buffer_finish(links);
}

/* The pixels that belong with its record, if any. */
static struct pixels *pixels_of(const struct item *item)
{
	if (!item->recorded || item->type != SUBJECT_RESOURCE || !resource_is_surface(item->subject))
		return NULL;
	const struct surface *surface = item->subject;
	return surface->flips || surface->blank ? NULL : surface->pixels;
}

static void encode(struct encoder *encoder, const struct item *item)
{
	if (item->type == SUBJECT_OWN)
		((struct own_subject *)item->subject)->encode(item->subject, encoder);
	else if (item->type == SUBJECT_PALETTE)
		encode_palette(encoder, item->subject);
	else if (resource_is_surface(item->subject))
		encode_surface(encoder, item->subject);
	else
		encode_object(encoder, item->subject);
}

static void drop_record(struct item *item)
{
	free(item->record);
	item->record = NULL;
}

/* Sizes the record that the encoder holds, and makes it if the part still fits the limit. */
static void take_record(const struct encoder *encoder, struct item *item, const uint64_t *limit)
{
	const struct pixels *pixels = pixels_of(item);
	size_t pixel_size = pixels ? image_size(&pixels->image) : 0;
	item->part->size -= item->size;
	item->size = 0;
	drop_record(item);
	if (item->recorded)
		item->size =
			(uint64_t)encoder_record_size(encoder, pixel_size) * RECORD_COPIES + pixel_size;
	item->part->size += item->size;
	if (item->recorded && limit && item->part->size <= *limit)
		item->record = encoder_make_record(encoder, pixel_size);
}

static bool collect(struct tracker *tracker, struct item *item, const uint64_t *limit)
{
	struct encoder *encoder = &tracker->encoder;
	buffer_clear(&encoder->requests);
	*encoder = (struct encoder){.id = item->id,
		.requests = encoder->requests,
		.resource_id = mention_resource,
		.palette_id = mention_palette};
	if (is_wanted(tracker, item))
		encode(encoder, item);
	if (encoder->failed) {
		drop_links(tracker, &tracker->links);
		return false;
	}
	item->recorded = encoder->kind != RECORD_DELETED;
	take_record(encoder, item, limit);
	list_remove(&item->dirty_link);
	list_remove(&item->unsaved_link);
	if (item->recorded || item->on_disk)
		list_append(&item->part->unsaved, &item->unsaved_link);
	drop_links(tracker, &item->links);
	item->links = tracker->links;
	tracker->links = (struct buffer){0};
	if (!item->recorded && !item->mentions)
		let_go(tracker, item);
	return true;
}

static bool collect_dirty(struct tracker *tracker, struct part *part, const uint64_t *limit)
{
	while (!list_empty(&part->dirty)) {
		struct item *item = CONTAINER_OF(list_pop(&part->dirty), struct item, dirty_link);
		if (!collect(tracker, item, limit)) {
			mark(item);
			return false;
		}
	}
	return true;
}

static bool add_change(struct item *item, struct folder *folder)
{
	if (!item->recorded)
		item->record = encoder_make_record(&(struct encoder){.id = item->id}, 0);
	struct change *change = item->record && folder_reserve(folder, item->id)
		? buffer_add(&item->part->update.changes, sizeof(*change))
		: NULL;
	if (!change)
		return false;
	struct pixels *pixels = pixels_of(item);
	*change = (struct change){
		item->record, pixels ? pixels_ref(pixels) : NULL, pixels ? &pixels->image : NULL};
	item->record = NULL;
	return true;
}

static bool fill_update(
	struct tracker *tracker, struct part *part, const uint64_t *limit, struct folder *folder)
{
	/* These were left over by a save that failed, or did not fit before others had gone. */
	list_for_each (struct item, item, &part->unsaved, unsaved_link)
		if (item->recorded && !item->record)
			mark(item);
	if (!collect_dirty(tracker, part, limit))
		return false;
	list_for_each (struct item, item, &part->unsaved, unsaved_link)
		if (part->size <= *limit && !add_change(item, folder))
			return false;
	return true;
}

static void empty_update(struct update *update)
{
	update_for_each (change, update) {
		free(change->record);
		pixels_unref(change->pixels);
	}
	buffer_finish(&update->changes);
}

bool tracker_collect(
	struct tracker *tracker, struct part *part, const uint64_t *limit, struct folder *folder)
{
	if (list_empty(&part->dirty) && (!limit || part->size > *limit))
		return true;
	bool good = collect_dirty(tracker, part, limit) &&
		(!limit || part->size > *limit || fill_update(tracker, part, limit, folder));
	list_for_each (struct item, item, &part->unsaved, unsaved_link)
		drop_record(item);
	if (!good)
		empty_update(&part->update);
	return good;
}

void tracker_end_save(struct tracker *tracker, struct part *part, bool saved)
{
	empty_update(&part->update);
	if (!saved)
		return;
	part->saved_size = part->size;
	list_for_each_safe (struct item, item, &part->unsaved, unsaved_link) {
		list_remove(&item->unsaved_link);
		item->on_disk = item->recorded;
		if (!item->subject)
			item_destroy(tracker, item);
	}
	if (!part->item_count) {
		list_remove(&part->link);
		free(part);
	}
}

void tracker_init(struct tracker *tracker, enum blitd_keep least_keep)
{
	*tracker = (struct tracker){.least_keep = least_keep};
	list_init(&tracker->parts);
}

void tracker_finish(struct tracker *tracker)
{
	for (uint32_t id = 1; id <= tracker->by_id.size / sizeof(struct item *); id++) {
		if (*slot_of(tracker, id) && (*slot_of(tracker, id))->subject)
			let_go(tracker, *slot_of(tracker, id));
		if (*slot_of(tracker, id))
			item_destroy(tracker, *slot_of(tracker, id));
	}
	list_for_each_safe (struct part, part, &tracker->parts, link)
		free(part);
	buffer_finish(&tracker->by_id);
	buffer_finish(&tracker->spare_ids);
	buffer_finish(&tracker->encoder.requests);
}
