#include "state/wear.h"

#include <ctype.h>
#include <math.h>

#include "util/fixed.h"
#include "util/macros.h"

#define DAY (86400.0 * SECOND)
#define MIB 1048576.0

/* Together they leave room under 256 MiB a day for what is exempt. */
#define FULL_ALLOWANCE (128 * MIB)
#define DAILY_REFILL (96 * MIB)

/* The share that must be left grows by a tenth with each doubling of the demand past this. */
#define MODEST_DEMAND MIB
#define DOUBLINGS 10
/* Whatever its size, what is only put right once or twice need leave no more than this. */
#define CORRECTION_RESERVE (FULL_ALLOWANCE / 8)
#define MOST_CORRECTIONS 3.0
#define STRANGER_DISCOUNT 64

double daily_amount(const struct daily *daily, int64_t now)
{
	return daily->amount * MAX(1 - (double)(now - daily->time) / DAY, 0);
}

void daily_add(struct daily *daily, double amount, int64_t now)
{
	*daily = (struct daily){daily_amount(daily, now) + amount, now};
}

static uint32_t family_hash(const char *name)
{
	uint32_t hash = 0;
	for (; *name; name++)
		hash = isxdigit((unsigned char)*name) ? hash : hash * 31 + (unsigned char)*name;
	return hash;
}

void turnover_count(struct turnover *turnover, const char *name, uint64_t save, int64_t now)
{
	uint32_t hash = family_hash(name);
	struct family *family = &turnover->families[hash % LENGTH(turnover->families)];
	if (family->hash != hash)
		*family = (struct family){hash};
	daily_add(&family->removals, family->save != save, now);
	daily_add(&turnover->all, turnover->save != save, now);
	family->save = turnover->save = save;
}

/* Names with nothing in common may turn over too, so none is exempt while any do. */
double turnover_expect(const struct turnover *turnover, const char *name, int64_t now)
{
	uint32_t hash = family_hash(name);
	const struct family *family = &turnover->families[hash % LENGTH(turnover->families)];
	double all = daily_amount(&turnover->all, now);
	double least = MAX(MIN(all, MOST_CORRECTIONS), all / STRANGER_DISCOUNT);
	return family->hash == hash ? MAX(daily_amount(&family->removals, now), least) : least;
}

void wear_init(struct wear *wear, int64_t now)
{
	*wear = (struct wear){FULL_ALLOWANCE, now};
}

void wear_refill(struct wear *wear, int64_t now)
{
	double refill = DAILY_REFILL * (double)(now - wear->time) / DAY;
	*wear = (struct wear){MIN(wear->allowance + refill, FULL_ALLOWANCE), now};
}

/* How many such writes a day it asks for. What has come to rest soon counts as calm again. */
static double writes_a_day(const struct wear *wear, const struct daily *demand, uint64_t size)
{
	return MIN(demand->amount / (double)size, DAY / (double)MAX(wear->time - demand->time, 1));
}

bool wear_is_exempt(const struct wear *wear, const struct daily *demand, uint64_t size)
{
	return writes_a_day(wear, demand, size) < 1.5;
}

bool wear_allows(const struct wear *wear, const struct daily *demand, uint64_t size)
{
	double writes = writes_a_day(wear, demand, size);
	double doublings = log2(MAX(writes * (double)size / MODEST_DEMAND, 1));
	double reserve = FULL_ALLOWANCE * doublings / DOUBLINGS;
	if (writes < MOST_CORRECTIONS + 0.5)
		reserve = MIN(reserve, CORRECTION_RESERVE);
	return wear->allowance >= MIN(reserve + (double)size, FULL_ALLOWANCE);
}
