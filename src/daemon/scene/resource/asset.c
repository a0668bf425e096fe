#include "daemon/scene/resource/asset.h"

#define RELEASE_COST 2048

void asset_unref(struct asset *asset)
{
	if (asset && --asset->references == 0)
		asset->impl->destroy(asset);
}

bool asset_work(struct asset *asset, int64_t *budget)
{
	if (asset->state != ASSET_PENDING || !asset->impl->work)
		return true;
	if (asset->impl->work(asset, budget))
		asset->state = ASSET_READY;
	return asset->state == ASSET_READY;
}

static struct asset *held(const struct hold *hold, size_t index)
{
	return ((struct asset **)hold->assets.data)[index];
}

bool hold_add(struct hold *hold, struct asset *asset, struct fault *fault)
{
	struct asset **slot = buffer_add(&hold->assets, sizeof(struct asset *));
	if (!slot)
		return FAIL_NO_MEMORY(fault);
	*slot = asset_ref(asset);
	hold->lacked |= asset->state == ASSET_PENDING && !asset->impl->work;
	return true;
}

void hold_add_all(struct hold *hold, const struct hold *other)
{
	struct fault ignored;
	for (size_t i = 0; i < hold_count(other); i++)
		hold_add(hold, held(other, i), &ignored);
}

/* One refusal ends the wait, since it refuses the whole request. */
struct asset *hold_awaited(struct hold *hold)
{
	for (; hold->passed < hold_count(hold); hold->passed++) {
		struct asset *asset = held(hold, hold->passed);
		if (asset->state != ASSET_READY && !asset->impl->work)
			return asset->state == ASSET_PENDING ? asset : NULL;
	}
	return NULL;
}

bool hold_work(struct hold *hold, int64_t *budget)
{
	for (; hold->worked < hold_count(hold); hold->worked++)
		if (!asset_work(held(hold, hold->worked), budget))
			return false;
	return true;
}

void hold_begin_try(struct hold *hold)
{
	hold->passed = hold_count(hold);
	hold->tries++;
	hold->lacked = false;
}

bool hold_release(struct hold *hold, int64_t *budget)
{
	for (; hold_count(hold); *budget -= RELEASE_COST) {
		if (*budget <= 0)
			return false;
		asset_unref(held(hold, hold_count(hold) - 1));
		hold->assets.size -= sizeof(struct asset *);
	}
	buffer_finish(&hold->assets);
	*hold = (struct hold){hold->account};
	return true;
}
