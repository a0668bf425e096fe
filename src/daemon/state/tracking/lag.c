#include "daemon/state/tracking/lag.h"

/* Each copy of the journal is synced. */
#define SAVE_OVERHEAD (JOURNAL_COPIES * SYNC_OVERHEAD)
/* A change of up to this size adds little to a save that is made anyway. */
#define SMALL_CHANGE ((uint64_t)16 << 10)
/* From an object to its parent, to that one's surface, and to its palette. */
#define MENTIONS_WEIGHED 3

#define for_each_unsaved(each, part) \
	list_for_each (struct item, each, &(part)->in[TIER_DISK].unsaved, in[TIER_DISK].link)

struct walk {
	const struct tracker *tracker;
	const struct journal *journal;
	int depth;
	uint64_t size;
};

void lag_init(struct lag *lag, int64_t now)
{
	wear_init(&lag->wear, now);
}

void lag_resume(struct lag *lag, uint64_t spent, int64_t downtime)
{
	wear_resume(&lag->wear, spent, downtime);
	lag->strained = wear_is_strained(&lag->wear);
}

void lag_begin(struct lag *lag, int64_t now)
{
	wear_refill(&lag->wear, now);
	lag->left = lag->wear;
	lag->saves++;
	lag->exempt = 0;
	lag->leaves_some = false;
}

void lag_end(struct lag *lag, uint64_t written)
{
	wear_spend(&lag->wear, written - MIN(written, lag->exempt));
}

static uint64_t pixel_cost(const struct item *item)
{
	return item->pixel_size + chunks_in(item->pixel_size) * SYNC_OVERHEAD;
}

/* Only hashing tells how much of a picture has changed, so all of it was reckoned with. */
void lag_correct(struct item *item, uint64_t written)
{
	double spared = (double)(pixel_cost(item) - MIN(written, pixel_cost(item)));
	item->demand.amount = MAX(item->demand.amount - spared, 0);
}

static bool is_deletion(const struct item *item)
{
	return !item_record_for(item, TIER_DISK);
}

/* A mentioned item that the disk lacks altogether, or NULL. */
static struct item *missing(const struct walk *walk, uint32_t id, enum mention mention)
{
	struct item *item = mention == MENTION_SELF ? NULL : tracker_item(walk->tracker, id);
	return item && !is_deletion(item) && !item->in[TIER_DISK].filed ? item : NULL;
}

static void add_size(struct walk *walk, const struct item *item);

static void add_mention_size(void *walk, uint32_t *id, enum mention mention)
{
	const struct item *item = missing(walk, *id, mention);
	if (item)
		add_size(walk, item);
}

static void add_size(struct walk *walk, const struct item *item)
{
	walk->size += (uint64_t)item->record->size * JOURNAL_COPIES + pixel_cost(item);
	if (walk->depth == MENTIONS_WEIGHED)
		return;
	walk->depth++;
	record_visit_mentions(item->record, add_mention_size, walk);
	walk->depth--;
}

/* Of writing it, with what must then be written too. */
static uint64_t size_of(const struct tracker *tracker, const struct item *item)
{
	struct walk walk = {tracker};
	add_size(&walk, item);
	return walk.size;
}

/* Such an item is never the reason for a save. */
static bool only_goes_along(const struct item *item)
{
	return item->record->kind == RECORD_USER ||
		(record_is_material(item->record) && list_empty(&item->root_link) &&
			!item->in[TIER_DISK].filed);
}

static void raise_demand(const struct lag *lag, struct item *item, uint64_t size)
{
	int64_t now = lag->wear.time;
	double writes = 1;
	if (!item->weighed && item->in[TIER_DISK].filed)
		writes += lag->strained;
	else if (!item->weighed)
		writes = turnover_expect(&item->part->turnover, record_name(item->record), size, now);
	daily_add(&item->demand, writes * (double)size, now);
	item->weighed = true;
	item->changed = false;
}

static void weigh(struct lag *lag, struct item *item, const struct daily *demand, uint64_t size)
{
	if (wear_is_exempt(&lag->left, demand, size + SAVE_OVERHEAD)) {
		lag->exempt = MAX(lag->exempt, SAVE_OVERHEAD) + size;
		item->due = true;
	} else if (wear_allows(&lag->left, demand, size + SAVE_OVERHEAD)) {
		wear_spend(&lag->left, size);
		item->due = true;
	}
}

static void hold_mention(void *data, uint32_t *id, enum mention mention)
{
	struct walk *walk = data;
	struct item *item = mention == MENTION_MATERIAL ? tracker_item(walk->tracker, *id) : NULL;
	struct record *record = item ? journal_get(walk->journal, *id) : NULL;
	if (!record || item->held || !is_deletion(item))
		return;
	item->held = true;
	if (record_is_material(record))
		record_visit_mentions(record, hold_mention, walk);
}

static bool is_small(const struct tracker *tracker, const struct item *item)
{
	return !item->pixel_size && size_of(tracker, item) <= SMALL_CHANGE;
}

static void hold_for_waiting(struct walk *walk, struct part *part)
{
	for_each_unsaved (item, part) {
		struct record *old = journal_get(walk->journal, item->id);
		if (old && !item->due && !is_deletion(item) && !is_small(walk->tracker, item))
			record_visit_mentions(old, hold_mention, walk);
	}
}

/* A deletion waits only if its subject kept changing, and others like it keep being removed. */
static void weigh_deletion(struct lag *lag, struct item *item, const struct record *old)
{
	struct turnover *turnover = &item->part->turnover;
	const char *name = record_name(old);
	int64_t now = lag->wear.time;
	if (item->changed && (*name || old->kind == RECORD_OBJECT))
		turnover_count(turnover, name, lag->saves, now);
	if (item->changed)
		daily_add(&turnover->bytes,
			(double)(SAVE_OVERHEAD + (uint64_t)old->chunk_count * STATE_CHUNK_SIZE), now);
	item->changed = false;
	struct daily demand = turnover->all;
	demand.amount = MIN(
		turnover_expect(turnover, name, SAVE_OVERHEAD, now) * SAVE_OVERHEAD, item->demand.amount);
	if (!item->held)
		weigh(lag, item, &demand, 0);
}

/* Whether it goes along with a save that is made anyway. */
static bool is_slight(const struct tracker *tracker, const struct item *item)
{
	if (is_deletion(item))
		return !item->held;
	return !(record_is_material(item->record) && only_goes_along(item)) && is_small(tracker, item);
}

/* It goes to the end of its list, where the caller will come to it. */
static void take_mention_along(void *walk, uint32_t *id, enum mention mention)
{
	struct item *item = missing(walk, *id, mention);
	if (!item || item->due || list_empty(&item->in[TIER_DISK].link))
		return;
	item->due = true;
	list_remove(&item->in[TIER_DISK].link);
	list_append(&item->part->in[TIER_DISK].unsaved, &item->in[TIER_DISK].link);
	item->part->in[TIER_DISK].changed = true;
}

void lag_choose(struct lag *lag, const struct tracker *tracker, struct part *part,
	const struct journal *journal)
{
	struct walk walk = {tracker, journal};
	for_each_unsaved (item, part) {
		item->held = false;
		if (is_deletion(item) || only_goes_along(item))
			continue;
		uint64_t size = size_of(tracker, item);
		if (item->changed)
			raise_demand(lag, item, size + SAVE_OVERHEAD);
		weigh(lag, item, &item->demand, size);
	}
	hold_for_waiting(&walk, part);
	for_each_unsaved (item, part)
		if (is_deletion(item) && journal_get(journal, item->id))
			weigh_deletion(lag, item, journal_get(journal, item->id));
	bool any = false;
	for_each_unsaved (item, part)
		any |= item->due;
	for_each_unsaved (item, part)
		item->due = item->due || (any && is_slight(tracker, item));
	for_each_unsaved (item, part)
		if (item->due && !is_deletion(item))
			record_visit_mentions(item->record, take_mention_along, &walk);
	for_each_unsaved (item, part)
		lag->leaves_some |= !item->due && (is_deletion(item) || !only_goes_along(item));
}
