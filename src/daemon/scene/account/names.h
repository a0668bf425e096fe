/* A hash table of names. It is intrusive, so entering one cannot fail. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct name {
	struct name *next;
	struct resource *resource;
	char text[];
};

/* May not be moved. */
struct names {
	struct name **buckets;
	size_t bucket_count, count;
	uint64_t seed;
	struct name *first_bucket;
};

void names_init(struct names *names);
void names_finish(struct names *names);

void names_add(struct names *names, struct name *name);
/* Leaves every other name where it is, so it may be called while walking the buckets. */
void names_remove(struct names *names, struct name *name);
struct name *names_find(const struct names *names, const char *text);
