#include "property.h"

#include "failure.h"

static bool parse_value(
	enum blitd_property property, const char *text, struct blitd_value *value, GError **error)
{
	const struct blitd_property_info *info = blitd_property_info(property);
	if (value_parse(info, text, value, error))
		return true;
	g_prefix_error(error, "%s: ", info->key);
	return false;
}

bool property_set(struct session *session, struct blitd_object *object,
	enum blitd_property property, const char *text, GError **error)
{
	enum blitd_type type = blitd_property_info(property)->type;
	struct blitd_value value;
	if (type == BLITD_TYPE_STRING)
		blitd_set_string(object, property, text);
	else if (!*text)
		blitd_unset(object, property);
	else if (type == BLITD_TYPE_OBJECT)
		blitd_set_object(object, property, session_object(session, text));
	else if (type == BLITD_TYPE_SURFACE)
		blitd_set_surface(object, property, session_surface(session, text));
	else if (parse_value(property, text, &value, error))
		blitd_set_raw(object, property, value.words, value_size(type));
	else
		return false;
	return true;
}

static GPtrArray *keys_of(uint32_t kinds)
{
	GPtrArray *keys = g_ptr_array_new();
	const struct blitd_property_info *info;
	for (enum blitd_property property = 0; (info = blitd_property_info(property)); property++) {
		if (info->kinds & kinds)
			choices_add(keys, info->key);
	}
	return keys;
}

/* Properties may share a key: the first whose type can read the value gets it. */
static bool set_word(struct session *session, struct blitd_object *object, uint32_t kinds,
	const struct args *args, const char *word, GError **error)
{
	g_autoptr(GError) first_error = NULL;
	const struct blitd_property_info *info;
	for (enum blitd_property property = 0; (info = blitd_property_info(property)); property++) {
		const char *text = info->kinds & kinds ? args_match(word, info->key) : NULL;
		if (text &&
			property_set(session, object, property, text, first_error ? NULL : &first_error))
			return true;
	}
	if (!first_error)
		return args_reject(args, word, keys_of(kinds), error);
	g_propagate_error(error, g_steal_pointer(&first_error));
	return false;
}

bool property_set_all(struct session *session, struct blitd_object *object, uint32_t kinds,
	const struct args *args, GError **error)
{
	for (char **word = args->words; *word; word++) {
		if (!args_is_claimed(args, *word) && !set_word(session, object, kinds, args, *word, error))
			return false;
	}
	return true;
}
