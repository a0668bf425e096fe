#include "daemon/state/files/merge.h"

#include <stdlib.h>

#include "util/random.h"

struct renumbering {
	uint32_t *new_ids; /* by old id; 0 until one is given */
	uint32_t last;
	bool exhausted;
};

static void renumber_id(void *data, uint32_t *id, enum mention mention)
{
	struct renumbering *renumbering = data;
	uint32_t *new_id = &renumbering->new_ids[*id];
	if (!*new_id) {
		renumbering->exhausted |= renumbering->last == BLITD_MAX_ID;
		renumbering->last += !renumbering->exhausted;
		*new_id = renumbering->last;
	}
	*id = *new_id;
}

static void find_highest(void *highest, uint32_t *id, enum mention mention)
{
	*(uint32_t *)highest = MAX(*(uint32_t *)highest, *id);
}

static uint32_t highest_id(const struct journal *journal)
{
	uint32_t highest = 0;
	table_for_each (record, &journal->records) {
		highest = MAX(highest, record->id);
		record_visit_mentions(record, find_highest, &highest);
	}
	return highest;
}

/* Gives the records in memory ids that mean nothing on the disk. */
static bool renumber(struct journal *memory, const struct journal *disk)
{
	uint32_t highest = highest_id(memory);
	struct renumbering renumbering = {calloc(highest + 1, sizeof(uint32_t)), highest_id(disk)};
	struct record_table moved = {0};
	if (!renumbering.new_ids || !table_reserve(&moved, renumbering.last + highest)) {
		free(renumbering.new_ids);
		return false;
	}
	table_for_each (record, &memory->records) {
		record_visit_mentions(record, renumber_id, &renumbering);
		renumber_id(&renumbering, &record->id, MENTION_SELF);
		free(table_swap(&moved, record->id, record));
	}
	free(renumbering.new_ids);
	buffer_finish(&memory->records.slots);
	memory->records = moved;
	return !renumbering.exhausted;
}

/* The newest generation that a state has of one user. */
struct stamp {
	uid_t uid;
	uint64_t generation;
};

static struct stamp *find_stamp(const struct buffer *stamps, uid_t uid)
{
	for (size_t i = 0; i < stamps->size / sizeof(struct stamp); i++)
		if (((struct stamp *)stamps->data)[i].uid == uid)
			return (struct stamp *)stamps->data + i;
	return NULL;
}

static bool take_stamps(const struct journal *journal, struct buffer *stamps)
{
	table_for_each (record, &journal->records) {
		struct stamp *stamp = find_stamp(stamps, record_owner(record));
		if (!stamp && (stamp = buffer_add(stamps, sizeof(*stamp))))
			*stamp = (struct stamp){record_owner(record)};
		if (!stamp)
			return false;
		stamp->generation = MAX(stamp->generation, record->generation);
	}
	return true;
}

/* For a state that began while the disk could not be read, and so is the newer one. */
static void move_past(struct journal *memory, const struct journal *disk)
{
	uint64_t newest = 0;
	table_for_each (record, &disk->records)
		newest = MAX(newest, record->generation);
	table_for_each (record, &memory->records)
		record->generation += newest;
}

static void lay_over(struct record_table *newest, struct record *record)
{
	const struct record *older = table_get(newest, record->id);
	if (record->kind != RECORD_DELETED)
		table_swap(newest, record->id, record);
	else if (older && record_owner(older) == record->uid)
		table_swap(newest, record->id, NULL);
}

struct salvage {
	const struct journal *memory;
	struct record_table *newest;
	int depth;
};

/*
 * What memory has of an object may still need a surface or a parent that the disk has done with.
 * That removal was never acknowledged, while the object was.
 */
static void salvage_need(void *data, uint32_t *id, enum mention mention)
{
	struct salvage *salvage = data;
	struct record *record = journal_get(salvage->memory, *id);
	if ((mention != MENTION_MATERIAL && mention != MENTION_PARENT) || !record ||
		table_get(salvage->newest, *id) || salvage->depth > 2 * BLITD_MAX_DEPTH)
		return;
	table_swap(salvage->newest, *id, record);
	salvage->depth++;
	record_visit_mentions(record, salvage_need, salvage);
	salvage->depth--;
}

static bool choose(const struct journal *memory, const struct journal *disk,
	const struct buffer *stamps, struct record_table *newest)
{
	if (!table_reserve(
			newest, MAX(table_id_count(&memory->records), table_id_count(&disk->records))))
		return false;
	table_for_each (record, &memory->records)
		table_swap(newest, record->id, journal_get(memory, record->id));
	table_for_each (record, &disk->records) {
		const struct stamp *stamp = find_stamp(stamps, record_owner(record));
		if (!stamp || record->generation > stamp->generation)
			lay_over(newest, record);
	}
	table_for_each (record, newest)
		if (record == journal_get(memory, record->id))
			record_visit_mentions(record, salvage_need, &(struct salvage){memory, newest});
	return true;
}

bool merge(struct journal *memory, struct journal *disk, struct record_table *newest)
{
	bool related = disk->lineage && disk->lineage == memory->lineage;
	bool strangers = disk->lineage && !related;
	if (!related && memory->live_size && disk->live_size && !renumber(memory, disk))
		return false;
	if (strangers && memory->lineage)
		move_past(memory, disk);
	uint64_t lineage = disk->lineage ? disk->lineage : memory->lineage;
	memory->lineage = disk->lineage = lineage ? lineage : random_number() | 1;

	/* Of two states that never met, neither replaces the other: all of both is restored. */
	struct buffer stamps = {0};
	bool good =
		(strangers || take_stamps(memory, &stamps)) && choose(memory, disk, &stamps, newest);
	buffer_finish(&stamps);
	return good;
}
