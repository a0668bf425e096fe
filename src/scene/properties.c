#include "scene/properties.h"

#include <stdlib.h>
#include <string.h>

#include "scene/resource.h"
#include "scene/retained.h"
#include "util/fixed.h"

#define GROWTH 3 /* a plain sprite has its surface, x and y */

bool properties_reserve(struct properties *properties, struct account *account, struct fault *fault)
{
	if (properties->count < properties->capacity)
		return true;
	if (!account_charge(account, GROWTH * sizeof(union value), fault))
		return false;
	union value *values =
		reallocarray(properties->values, properties->capacity + GROWTH, sizeof(union value));
	if (!values) {
		account_refund(account, GROWTH * sizeof(union value));
		return FAIL_NO_MEMORY(fault);
	}
	properties->values = values;
	properties->capacity += GROWTH;
	return true;
}

void properties_put(struct properties *properties, enum blitd_property id, const union value *value)
{
	bool was_set = properties_has(properties, id);
	if (!value && !was_set)
		return;
	size_t rank = properties_rank(properties, id);
	union value *slot = &properties->values[rank];
	if (!value) {
		properties->set[id / 32] &= ~(1U << id % 32);
		memmove(slot, slot + 1, (--properties->count - rank) * sizeof(*slot));
		return;
	}
	if (!was_set) {
		properties->set[id / 32] |= 1U << id % 32;
		memmove(slot + 1, slot, (properties->count++ - rank) * sizeof(*slot));
	}
	*slot = *value;
}

void properties_finish(struct properties *properties, struct account *account)
{
	for (size_t id = 0, rank = 0; rank < properties->count; id++)
		if (properties_has(properties, id))
			value_release(id, &properties->values[rank++], account);
	account_free(account, properties->values, properties->capacity * sizeof(union value));
	*properties = (struct properties){0};
}

bool value_check(enum blitd_property id, const union value *value, struct fault *fault)
{
	const struct wire_property *property = &wire_properties[id];
	int32_t word = value->word[0];
	switch (property->type) {
	case BLITD_TYPE_INT:
	case BLITD_TYPE_NUMBER: {
		double unit = property->type == BLITD_TYPE_NUMBER ? NUMBER_ONE : 1;
		bool low = word < property->min;
		if (low || word > property->max)
			return FAIL(fault, BLITD_ERROR_INVALID, property->key, "%s is %g; use %g or %s",
				property->key, word / unit, (low ? property->min : property->max) / unit,
				low ? "more" : "less");
		return true;
	}
	case BLITD_TYPE_SWITCH:
		return word == 0 || word == 1 ||
			FAIL(fault, BLITD_ERROR_INVALID, property->key, "%s is %d; use 0 or 1", property->key,
				word);
	case BLITD_TYPE_ENUM:
		return wire_enum_allows(property->values, (uint32_t)word) ||
			FAIL(fault, BLITD_ERROR_INVALID, property->key,
				"%s has no value %d; use one that the protocol lists", property->key, word);
	case BLITD_TYPE_SIZE:
		return (word > 0 && word <= BLITD_MAX_SIDE && value->word[1] > 0 &&
				   value->word[1] <= BLITD_MAX_SIDE) ||
			FAIL(fault, BLITD_ERROR_INVALID, property->key, "%s is %dx%d; use sides from 1 to %d",
				property->key, word, value->word[1], BLITD_MAX_SIDE);
	case BLITD_TYPE_TIME:
		return value->time >= 0 ||
			FAIL(fault, BLITD_ERROR_INVALID, property->key, "%s is negative; use 0 or more",
				property->key);
	default:
		return true;
	}
}

bool value_equal(enum blitd_property id, const union value *a, const union value *b)
{
	if (!a || !b)
		return a == b;
	if (wire_properties[id].type == BLITD_TYPE_STRING)
		return strcmp(a->string, b->string) == 0;
	if (wire_properties[id].type == BLITD_TYPE_BATCH)
		return retained_equal(a->batch, b->batch);
	return memcmp(a->word, b->word, sizeof(a->word)) == 0;
}

bool value_own(
	enum blitd_property id, union value *value, struct account *account, struct fault *fault)
{
	if (property_is_resource(id)) {
		resource_ref(value->resource);
	} else if (wire_properties[id].type == BLITD_TYPE_BATCH) {
		retained_ref(value->batch);
	} else if (wire_properties[id].type == BLITD_TYPE_STRING) {
		size_t size = strlen(value->string) + 1;
		char *copy = account_alloc(account, size, fault);
		if (!copy)
			return false;
		value->string = memcpy(copy, value->string, size);
	}
	return true;
}

void value_release(enum blitd_property id, union value *value, struct account *account)
{
	if (property_is_resource(id))
		resource_unref(value->resource);
	else if (wire_properties[id].type == BLITD_TYPE_BATCH)
		retained_unref(value->batch);
	else if (wire_properties[id].type == BLITD_TYPE_STRING)
		account_free(account, value->string, strlen(value->string) + 1);
}
