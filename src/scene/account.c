#include "scene/account.h"

#include <stdlib.h>

#include "blitd-protocol.h"

void account_init(struct account *account, uid_t uid)
{
	*account = (struct account){.uid = uid};
	names_init(&account->objects);
	names_init(&account->surfaces);
	list_init(&account->kept);
}

void account_finish(struct account *account)
{
	names_finish(&account->objects);
	names_finish(&account->surfaces);
}

bool account_charge(struct account *account, size_t size, struct fault *fault)
{
	if (size > ACCOUNT_MAX_MEMORY - account->memory)
		return FAIL(fault, BLITD_ERROR_LIMIT, NULL,
			"%zu more bytes would pass the memory limit of %zu MiB for a user; remove something "
			"or use smaller surfaces",
			size, ACCOUNT_MAX_MEMORY >> 20);
	account->memory += size;
	return true;
}

void account_refund(struct account *account, size_t size)
{
	account->memory -= size;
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
