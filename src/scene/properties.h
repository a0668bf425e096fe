/* The properties of one resource. Only those that are set take memory. All zeros is none set. */
#pragma once

#include "protocol/messages.h"
#include "scene/account.h"

struct length {
	int32_t fraction, offset; /* 16.16 of the whole, plus 24.8 */
};

/* Unused bytes are zero. A stored value owns its string, or a reference to its resource or batch.
 */
union value {
	int32_t word[4];
	struct length length, point[2];
	int64_t time;
	char *string;
	struct resource *resource;
	struct retained *batch;
};

struct properties {
	union value *values; /* of those that are set, by rising id */
	uint32_t set[(WIRE_PROPERTY_COUNT + 31) / 32];
	uint8_t count, capacity;
};

static inline bool properties_has(const struct properties *properties, enum blitd_property id)
{
	return properties->set[id / 32] >> id % 32 & 1;
}

/* Few bits are ever set, and the builtin is a slow call where the processor may lack it. */
static inline size_t bits_in(uint32_t word)
{
	size_t count = 0;
	for (; word; word &= word - 1)
		count++;
	return count;
}

/* Where the value is, or would be, in `values`. */
static inline size_t properties_rank(const struct properties *properties, enum blitd_property id)
{
	size_t rank = bits_in(properties->set[id / 32] & ((1U << id % 32) - 1));
	for (size_t i = 0; i < id / 32; i++)
		rank += bits_in(properties->set[i]);
	return rank;
}

/* NULL if it is unset. */
static inline union value *properties_get(
	const struct properties *properties, enum blitd_property id)
{
	return properties_has(properties, id) ? &properties->values[properties_rank(properties, id)]
										  : NULL;
}

/* A one-word property, or its default. */
static inline int32_t properties_word(const struct properties *properties, enum blitd_property id)
{
	const union value *value = properties_get(properties, id);
	return value ? value->word[0] : wire_properties[id].initial;
}

/* An object or surface property, or NULL. */
static inline struct resource *properties_resource(
	const struct properties *properties, enum blitd_property id)
{
	const union value *value = properties_get(properties, id);
	return value ? value->resource : NULL;
}

/* Makes room to set one more. Room is never taken back, so an undo needs none. */
bool properties_reserve(
	struct properties *properties, struct account *account, struct fault *fault);

/* Stores a value, or unsets for NULL. Ownership of the old one must have been taken. */
void properties_put(
	struct properties *properties, enum blitd_property id, const union value *value);

void properties_finish(struct properties *properties, struct account *account);

/* Whether a value, however it came to be, is in the property's range. */
bool value_check(enum blitd_property id, const union value *value, struct fault *fault);
bool value_equal(enum blitd_property id, const union value *a, const union value *b);

/* Turns a borrowed value into an owned one, and gives one up. */
bool value_own(
	enum blitd_property id, union value *value, struct account *account, struct fault *fault);
void value_release(enum blitd_property id, union value *value, struct account *account);

static inline bool property_is_resource(enum blitd_property id)
{
	return wire_properties[id].type == BLITD_TYPE_OBJECT ||
		wire_properties[id].type == BLITD_TYPE_SURFACE;
}

/* Whether its values have anything to give up. */
static inline bool property_owns(enum blitd_property id)
{
	return property_is_resource(id) || wire_properties[id].type == BLITD_TYPE_STRING ||
		wire_properties[id].type == BLITD_TYPE_BATCH;
}
