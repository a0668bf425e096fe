/* Intrusive circular lists. A head and a link are the same thing. */
#pragma once

#include <stdbool.h>

#include "util/macros.h"

struct list {
	struct list *prev, *next;
};

static inline void list_init(struct list *list)
{
	list->prev = list->next = list;
}

static inline bool list_empty(const struct list *list)
{
	return list->next == list;
}

static inline void list_append(struct list *head, struct list *link)
{
	link->prev = head->prev;
	link->next = head;
	head->prev->next = link;
	head->prev = link;
}

/* Leaves the link empty, so removing it again is harmless. */
static inline void list_remove(struct list *link)
{
	link->prev->next = link->next;
	link->next->prev = link->prev;
	list_init(link);
}

/* Removes the first link of a list that has one. */
static inline struct list *list_pop(struct list *head)
{
	struct list *link = head->next;
	head->next = link->next;
	head->next->prev = head;
	list_init(link);
	return link;
}

/* Moves all links of one list to the end of another. */
static inline void list_splice(struct list *head, struct list *from)
{
	if (list_empty(from))
		return;
	from->next->prev = head->prev;
	head->prev->next = from->next;
	from->prev->next = head;
	head->prev = from->prev;
	list_init(from);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` declare a variable */
#define list_for_each(type, item, head, member) \
	for (type *item = CONTAINER_OF((head)->next, type, member); \
		(char *)item + offsetof(type, member) != (const char *)(head); \
		item = CONTAINER_OF(item->member.next, type, member))

/* The body may remove `item`, and no other. */
#define list_for_each_safe(type, item, head, member) \
	for (type *item = CONTAINER_OF((head)->next, type, member), *item##_next; \
		(char *)item + offsetof(type, member) != (const char *)(head) && \
		(item##_next = CONTAINER_OF(item->member.next, type, member), true); \
		item = item##_next)
/* NOLINTEND(bugprone-macro-parentheses) */
