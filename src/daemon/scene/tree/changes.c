#include "daemon/scene/tree/changes.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* In bytes. An edit that needs more is too large to come in every frame. */
#define KEPT ((size_t)3 << 20)

/* Only the pages that an edit reaches are ever resident. */
bool changes_admit(struct changes *changes, struct fault *fault)
{
	if (changes->objects == changes->room) {
		size_t room = MAX(changes->room * 2, 16);
		struct change *all = reallocarray(changes->all, room, sizeof(*all));
		if (!all)
			return FAIL_NO_MEMORY(fault);
		changes->all = all;
		changes->room = room;
	}
	changes->objects++;
	return true;
}

void changes_clear(struct changes *changes)
{
	size_t used = changes->count * sizeof(*changes->all);
	if (used > KEPT) {
		uintptr_t page = (uintptr_t)getpagesize(), data = (uintptr_t)changes->all;
		uintptr_t start = ALIGN_UP(data, page), end = (data + used) / page * page;
		madvise((void *)start, end - start, MADV_DONTNEED);
	}
	changes->count = 0;
	changes->any = 0;
	changes->cost = 0;
}

void object_remove(struct object *object)
{
	if (!object->resource.live || object->resource.removed)
		return;
	resource_set_removed(&object->resource, true);
	object_mark(object, DIRTY_REMOVED | DIRTY_LAYOUT);
}
