/* Sets properties. Types are checked here, since on the wire a colour looks like a number. */
#include <string.h>

#include "client.h"

/* Whether there is an object, and the property has one of `types`, a bit for each. */
static bool suits(const struct blitd_object *object, enum blitd_property property, uint32_t types,
	const char *setter)
{
	if (!object)
		return false;
	const struct blitd_property_info *info = blitd_property_info(property);
	if (!info) {
		fail_transaction(object->blitd, BLITD_ERROR_INVALID, "set", "property",
			"there is no property %u; use a value of enum blitd_property", property);
		return false;
	}
	if (!(types & 1U << info->type)) {
		fail_transaction(object->blitd, BLITD_ERROR_INVALID, "set", info->key,
			"%s() cannot set %s; use the setter for its type", setter, info->key);
		return false;
	}
	return true;
}

static int32_t fixed(
	const struct blitd_object *object, enum blitd_property property, double value, int bits)
{
	return to_fixed(object->blitd, value, bits, "set", wire_properties[property].key);
}

void blitd_set_raw(
	struct blitd_object *object, enum blitd_property property, const void *value, size_t size)
{
	if (!object)
		return;
	if (size > BLITD_MAX_STRING) {
		const struct blitd_property_info *info = blitd_property_info(property);
		fail_transaction(object->blitd, BLITD_ERROR_LIMIT, "set", info ? info->key : "value",
			"the value has %zu bytes; give at most %d", size, BLITD_MAX_STRING);
		return;
	}
	struct wire_bytes bytes = {(void *)value, (uint32_t)size};
	if (object->output)
		outbox_add(object->blitd, WIRE_REQUEST_SET_OUTPUT,
			&(struct request_set_output){object->output, property, bytes});
	else
		outbox_add(
			object->blitd, WIRE_REQUEST_SET, &(struct request_set){object->id, property, bytes});
}

void blitd_unset(struct blitd_object *object, enum blitd_property property)
{
	if (object && object->output)
		blitd_set_raw(object, property, NULL, 0);
	else if (object)
		outbox_add(
			object->blitd, WIRE_REQUEST_UNSET, &(struct request_unset){object->id, property});
}

void blitd_set_int(struct blitd_object *object, enum blitd_property property, int32_t value)
{
	uint32_t types = 1U << BLITD_TYPE_INT | 1U << BLITD_TYPE_SWITCH | 1U << BLITD_TYPE_ENUM;
	if (suits(object, property, types, __func__))
		blitd_set_raw(object, property, &value, sizeof(value));
}

void blitd_set_number(struct blitd_object *object, enum blitd_property property, double value)
{
	if (!suits(object, property, 1U << BLITD_TYPE_NUMBER, __func__))
		return;
	int32_t word = fixed(object, property, value, NUMBER_BITS);
	blitd_set_raw(object, property, &word, sizeof(word));
}

void blitd_set_color(struct blitd_object *object, enum blitd_property property, uint32_t color)
{
	if (suits(object, property, 1U << BLITD_TYPE_COLOR, __func__))
		blitd_set_raw(object, property, &color, sizeof(color));
}

void blitd_set_string(struct blitd_object *object, enum blitd_property property, const char *text)
{
	if (suits(object, property, 1U << BLITD_TYPE_STRING, __func__))
		blitd_set_raw(object, property, text, text ? strlen(text) : 0);
}

void blitd_set_rect(
	struct blitd_object *object, enum blitd_property property, struct blitd_rect rect)
{
	if (suits(object, property, 1U << BLITD_TYPE_RECT, __func__))
		blitd_set_raw(object, property, &rect, sizeof(rect));
}

void blitd_set_length(
	struct blitd_object *object, enum blitd_property property, double fraction, double pixels)
{
	if (!suits(object, property, 1U << BLITD_TYPE_LENGTH, __func__))
		return;
	int32_t words[] = {
		fixed(object, property, fraction, NUMBER_BITS),
		fixed(object, property, pixels, COORD_BITS),
	};
	blitd_set_raw(object, property, words, sizeof(words));
}

void blitd_set_point(struct blitd_object *object, enum blitd_property property, double x, double y)
{
	if (!suits(object, property, 1U << BLITD_TYPE_POINT, __func__))
		return;
	int32_t words[4] = {
		[0] = fixed(object, property, x, NUMBER_BITS),
		[2] = fixed(object, property, y, NUMBER_BITS),
	};
	blitd_set_raw(object, property, words, sizeof(words));
}

static void set_handle(
	struct blitd_object *object, enum blitd_property property, const struct blitd_object *value)
{
	if (!value)
		blitd_unset(object, property);
	else if (handle_check(object->blitd, value, "set"))
		blitd_set_raw(object, property, &value->id, sizeof(value->id));
}

void blitd_set_object(
	struct blitd_object *object, enum blitd_property property, struct blitd_object *value)
{
	if (suits(object, property, 1U << BLITD_TYPE_OBJECT, __func__))
		set_handle(object, property, value);
}

void blitd_set_surface(
	struct blitd_object *object, enum blitd_property property, struct blitd_surface *value)
{
	if (suits(object, property, 1U << BLITD_TYPE_SURFACE, __func__))
		set_handle(object, property, blitd_as_object(value));
}

void blitd_move(struct blitd_object *object, double x, double y)
{
	blitd_set_length(object, BLITD_PROPERTY_X, 0, x);
	blitd_set_length(object, BLITD_PROPERTY_Y, 0, y);
}
