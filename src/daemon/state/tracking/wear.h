/*
 * How much may be written to the disk, which is often a card that wears out.
 *
 * All that changes more than once a day draws on one allowance, which fills up again slowly. The
 * more a thing has asked to write lately, the more of the allowance it must leave for others. So a
 * slideshow soon has to wait until the allowance is full, while a price is still written at once.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct wear {
	double allowance; /* in bytes */
	int64_t time;
};

/* A sum over about the last day. All zeros is an empty one. */
struct daily {
	double amount;
	int64_t time; /* of the last addition */
	int64_t pause; /* about the longest between two recent ones */
};

void daily_add(struct daily *daily, double amount, int64_t now);
double daily_amount(const struct daily *daily, int64_t now);

/*
 * Making ever new things and removing the old is one thing that keeps changing. Such things are
 * told from a user's others by their names, which differ only in a number or a date.
 */
struct turnover {
	struct daily bytes; /* that what was removed had taken to write */
	struct daily all;
	uint64_t save; /* in which that last grew */
	struct family {
		uint32_t hash;
		struct daily removals;
		uint64_t save;
	} families[16];
};

/* Counts a removal. Those of one save, which has a number other than 0, count as one. */
void turnover_count(struct turnover *turnover, const char *name, uint64_t save, int64_t now);
/* How many times a day something new of that name and size is likely to be replaced. */
double turnover_expect(
	const struct turnover *turnover, const char *name, uint64_t size, int64_t now);

void wear_init(struct wear *wear, int64_t now);
void wear_refill(struct wear *wear, int64_t now);
/* How long the allowance takes to regain so many bytes. */
int64_t wear_refill_time(uint64_t size);

uint64_t wear_spent(const struct wear *wear);
/* For a full one. */
void wear_resume(struct wear *wear, uint64_t spent, int64_t downtime);
/* Whether more is spent than a few corrections would explain. */
bool wear_is_strained(const struct wear *wear);

/* For a write of `size` bytes by something that has asked for `demand`, this write included. */
bool wear_is_exempt(const struct wear *wear, const struct daily *demand, uint64_t size);
bool wear_allows(const struct wear *wear, const struct daily *demand, uint64_t size);

static inline void wear_spend(struct wear *wear, uint64_t size)
{
	wear->allowance -= (double)size;
}
