#include "daemon/state/tracking/wear.h"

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
/* What has been still for twice its usual pause, and for this long, need leave only this much. */
#define LEAST_REST (60 * SECOND)
#define REST_RESERVE (FULL_ALLOWANCE / 4)

double daily_amount(const struct daily *daily, int64_t now)
{
	return daily->amount * MAX(1 - (double)(now - daily->time) / DAY, 0);
}

void daily_add(struct daily *daily, double amount, int64_t now)
{
	double earlier = daily_amount(daily, now);
	int64_t pause = earlier > 0 ? MAX(now - daily->time, daily->pause / 4 * 3) : 0;
	*daily = (struct daily){earlier + amount, now, pause};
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

/* Names with nothing in common may turn over too, so none is exempt while any of its size do. */
double turnover_expect(
	const struct turnover *turnover, const char *name, uint64_t size, int64_t now)
{
	uint32_t hash = family_hash(name);
	const struct family *family = &turnover->families[hash % LENGTH(turnover->families)];
	double all =
		MIN(daily_amount(&turnover->all, now), daily_amount(&turnover->bytes, now) / (double)size);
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

int64_t wear_refill_time(uint64_t size)
{
	return (int64_t)(MIN((double)size / DAILY_REFILL, 1) * DAY);
}

uint64_t wear_spent(const struct wear *wear)
{
	return (uint64_t)(FULL_ALLOWANCE - wear->allowance);
}

void wear_resume(struct wear *wear, uint64_t spent, int64_t downtime)
{
	double regained = DAILY_REFILL * (double)downtime / DAY;
	wear->allowance -= CLAMP((double)spent - regained, 0, FULL_ALLOWANCE);
}

bool wear_is_strained(const struct wear *wear)
{
	return wear->allowance < FULL_ALLOWANCE - REST_RESERVE;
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
	else if (wear->time - demand->time > MAX(2 * demand->pause, LEAST_REST))
		reserve = MIN(reserve, REST_RESERVE);
	return wear->allowance >= MIN(reserve + (double)size, FULL_ALLOWANCE);
}
