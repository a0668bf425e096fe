/*
 * Linked into a copy of blitd, so that small tests stop and resume work wherever large scenes can.
 * Each call gets the least budget. Where the caller would not come back, it is repeated at once.
 */
#include "daemon/server/transaction/transaction.h"
#include "daemon/state/tracking/tracker.h"

/* NOLINTBEGIN: the linker chooses the names */
#define MINCE(name, waits, parameters, ...) \
	bool __real_##name parameters; \
	bool __wrap_##name parameters; \
	bool __wrap_##name parameters \
	{ \
		while (!__real_##name(__VA_ARGS__, &(int64_t){1})) { \
			if (*budget < BUDGET_MOST / 2 || (waits)) { \
				*budget = 0; \
				return false; \
			} \
		} \
		return true; \
	}

MINCE(transaction_commit, transaction_waits(transaction),
	(struct transaction * transaction, int64_t *budget), transaction)
MINCE(transaction_discard, false, (struct transaction * transaction, int64_t *budget), transaction)
MINCE(edit_advance, false, (struct edit * edit, bool begin, int64_t *budget), edit, begin)
MINCE(tracker_refresh, false,
	(struct tracker * tracker, struct part *part, uint64_t limit, int64_t *budget), tracker, part,
	limit)
/* NOLINTEND */
