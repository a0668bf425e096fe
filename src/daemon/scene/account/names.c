#include "daemon/scene/account/names.h"

#include <stdlib.h>
#include <string.h>

#include "util/random.h"

void names_init(struct names *names)
{
	*names = (struct names){.buckets = &names->first_bucket, .bucket_count = 1};
}

void names_finish(struct names *names)
{
	if (names->buckets != &names->first_bucket)
		free(names->buckets);
}

static struct name **bucket_of(const struct names *names, const char *text)
{
	uint64_t hash = names->seed;
	for (; *text; text++) {
		hash = (hash ^ (unsigned char)*text) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	return &names->buckets[hash & (names->bucket_count - 1)];
}

static void chain(struct names *names, struct name *name)
{
	struct name **bucket = bucket_of(names, name->text);
	name->next = *bucket;
	*bucket = name;
}

/* Without memory the table only gets slower. */
static void grow(struct names *names)
{
	struct name **old = names->buckets;
	size_t old_count = names->bucket_count;
	struct name **buckets = calloc(old_count * 4, sizeof(struct name *));
	if (!buckets)
		return;
	names->buckets = buckets;
	names->bucket_count = old_count * 4;
	/* A secret seed, so that a client cannot choose names that collide. */
	names->seed = random_number();
	for (size_t i = 0; i < old_count; i++) {
		for (struct name *name = old[i], *next; name; name = next) {
			next = name->next;
			chain(names, name);
		}
	}
	if (old != &names->first_bucket)
		free(old);
}

void names_add(struct names *names, struct name *name)
{
	if (++names->count > names->bucket_count)
		grow(names);
	chain(names, name);
}

void names_remove(struct names *names, struct name *name)
{
	struct name **link = bucket_of(names, name->text);
	while (*link != name)
		link = &(*link)->next;
	*link = name->next;
	names->count--;
}

struct name *names_find(const struct names *names, const char *text)
{
	struct name *name = *bucket_of(names, text);
	while (name && strcmp(name->text, text) != 0)
		name = name->next;
	return name;
}
