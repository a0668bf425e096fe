#include "daemon/scene/resource/backup.h"

#include <string.h>

#define END_COST 512

struct backup {
	struct resource *resource;
	uint32_t set[PROPERTY_SET_WORDS];
	uint32_t replaced[PROPERTY_SET_WORDS]; /* values that it does not share with the resource */
	uint32_t creator_id;
	uint8_t kind, used;
	union slot slots[];
};

static size_t size_for(size_t slots)
{
	return sizeof(struct backup) + slots * sizeof(union slot);
}

static struct backup *backup_at(const struct backups *backups, size_t offset)
{
	return (struct backup *)((char *)backups->entries.data + offset);
}

bool backups_add(struct backups *backups, struct resource *resource, struct fault *fault)
{
	if (resource->backup >= backups->base)
		return true;
	const struct properties *properties = &resource->properties;
	size_t offset = backups->entries.size;
	struct backup *backup = buffer_add(&backups->entries, size_for(properties->used));
	if (!backup)
		return FAIL_NO_MEMORY(fault);
	resource->backup = backups->base + offset;
	*backup = (struct backup){
		resource, .creator_id = resource->creator_id, resource->kind, properties->used};
	memcpy(backup->set, properties->set, sizeof(backup->set));
	const union slot *slots = properties_place(properties, 0);
	for (size_t i = 0; i < backup->used; i++)
		backup->slots[i] = slots[i];
	return true;
}

bool backups_keep_value(struct backups *backups, struct resource *resource, enum blitd_property id)
{
	if (resource->backup < backups->base)
		return false;
	uint32_t *replaced =
		&backup_at(backups, (size_t)(resource->backup - backups->base))->replaced[id / 32];
	bool shared = !(*replaced >> id % 32 & 1);
	*replaced |= 1U << id % 32;
	backups->owns_values = true;
	return shared;
}

static void release_replaced(const struct backup *backup, const struct properties *properties)
{
	for (unsigned i = 0; i < PROPERTY_SET_WORDS; i++) {
		for (uint32_t set = backup->replaced[i] & properties->set[i]; set; set &= set - 1) {
			enum blitd_property id = i * 32 + (unsigned)__builtin_ctz(set);
			value_release(id, properties_value(properties, id), backup->resource->account);
		}
	}
}

static void restore_from(const struct backup *backup)
{
	struct resource *resource = backup->resource;
	struct properties *properties = &resource->properties;
	release_replaced(backup, properties);
	memcpy(properties->set, backup->set, sizeof(backup->set));
	memcpy(properties_place(properties, 0), backup->slots, backup->used * sizeof(union slot));
	properties->used = backup->used;
	resource->kind = backup->kind;
	resource->creator_id = backup->creator_id;
}

static void drop(struct backup *backup)
{
	struct properties committed = {.many = backup->slots, .allocated = UINT8_MAX};
	memcpy(committed.set, backup->set, sizeof(backup->set));
	release_replaced(backup, &committed);
}

bool backups_end(struct backups *backups, bool restore, int64_t *budget)
{
	while ((restore || backups->owns_values) && backups->ended < backups->entries.size) {
		if (*budget <= 0)
			return false;
		struct backup *backup = backup_at(backups, backups->ended);
		if (restore)
			restore_from(backup);
		else
			drop(backup);
		backups->ended += size_for(backup->used);
		*budget -= END_COST;
	}
	backups->base += backups->entries.size;
	backups->ended = 0;
	backups->owns_values = false;
	if (backups->entries.size)
		buffer_clear(&backups->entries);
	return true;
}
