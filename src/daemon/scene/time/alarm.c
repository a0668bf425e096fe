/* A pairing heap: no alarm is due before its parent, and `link` is the pointer that leads to it. */
#include "daemon/scene/time/alarm.h"

#include <stddef.h>

static void hang(struct alarm **link, struct alarm *alarm)
{
	*link = alarm;
	if (alarm)
		alarm->link = link;
}

/* Joins two heaps, of which the second may be empty. The root's `sibling` is left to the caller. */
static struct alarm *meld(struct alarm *a, struct alarm *b)
{
	if (!b)
		return a;
	struct alarm *first = b->due < a->due ? b : a, *second = first == a ? b : a;
	hang(&second->sibling, first->child);
	hang(&first->child, second);
	return first;
}

/* In pairs one way, and then one by one back, which is what keeps the heap shallow. */
static struct alarm *meld_siblings(struct alarm *next)
{
	struct alarm *pairs = NULL, *root = NULL;
	while (next) {
		struct alarm *a = next, *b = a->sibling;
		next = b ? b->sibling : NULL;
		a = meld(a, b);
		a->sibling = pairs;
		pairs = a;
	}
	for (; pairs; pairs = next) {
		next = pairs->sibling;
		root = meld(pairs, root);
	}
	return root;
}

void alarm_stop(struct alarm *alarm)
{
	if (!alarm->link)
		return;
	struct alarm *heir = meld_siblings(alarm->child);
	if (heir)
		hang(&heir->sibling, alarm->sibling);
	hang(alarm->link, heir ? heir : alarm->sibling);
	alarm->child = alarm->sibling = NULL;
	alarm->link = NULL;
}

void alarm_start(struct alarm **heap, struct alarm *alarm, int64_t due)
{
	alarm_stop(alarm);
	alarm->due = due;
	if (due != INT64_MAX)
		hang(heap, meld(alarm, *heap));
}
