#include "scene/account.h"

#include <inttypes.h>
#include <stdlib.h>

void account_init(struct account *account, uid_t uid, const struct limits *limits)
{
	*account = (struct account){.uid = uid, .limits = limits};
	names_init(&account->objects);
	names_init(&account->surfaces);
	list_init(&account->kept);
}

void account_finish(struct account *account)
{
	names_finish(&account->objects);
	names_finish(&account->surfaces);
}

static bool refuse(
	enum good good, uint64_t amount, uint64_t limit, bool shared, struct fault *fault)
{
	const char *whose = shared ? "for one connection" : "for a user";
	switch (good) {
	case GOOD_MEMORY:
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			"%" PRIu64 " more bytes would pass the memory limit of %" PRIu64 " KiB %s; remove "
			"something, use smaller surfaces, or raise --limit-memory",
			amount, limit >> 10, whose);
	case GOOD_RESOURCES:
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			"the limit %s is %" PRIu64 " objects and surfaces; remove some and release their ids, "
			"or raise --limit-objects",
			whose, limit);
	default:
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			"the limit %s is %" PRIu64 " KiB of uncommitted requests; commit sooner, or raise "
			"--limit-pending",
			whose, limit >> 10);
	}
}

/* A quarter is left for the user's other connections, so that one of them can mend things. */
bool account_take(struct account *account, enum good good, uint64_t amount, struct fault *fault)
{
	const struct limits *limits = account->limits;
	uint64_t limit = good == GOOD_RESOURCES
		? (uint64_t)limits->resources
		: (uint64_t)(good == GOOD_MEMORY ? limits->memory : limits->pending) << 20;
	if (account->used[good] + amount > limit)
		return refuse(good, amount, limit, false, fault);
	if (account->share) {
		/* Others may have given back what it took. */
		uint64_t own = MIN(account->share->used[good], account->used[good]) + amount;
		if (own > limit - limit / 4)
			return refuse(good, amount, limit - limit / 4, true, fault);
		account->share->used[good] = own;
	}
	account->used[good] += amount;
	return true;
}

void account_give_back(struct account *account, enum good good, uint64_t amount)
{
	account->used[good] -= amount;
	if (account->share)
		account->share->used[good] -= MIN(account->share->used[good], amount);
}

void *account_alloc(struct account *account, size_t size, struct fault *fault)
{
	if (!account_charge(account, size, fault))
		return NULL;
	void *memory = calloc(1, size);
	if (!memory) {
		account_refund(account, size);
		(void)FAIL_NO_MEMORY(fault);
	}
	return memory;
}

void account_free(struct account *account, void *memory, size_t size)
{
	if (memory)
		account_refund(account, size);
	free(memory);
}
