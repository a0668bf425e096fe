#include "answer.h"

#include <blitd.h>
#include <stdio.h>

const char *answer_name(const char *name)
{
	return name ? name : "unknown";
}

const char *answer_format_name(uint32_t fourcc)
{
	const struct blitd_format_info *format = blitd_format_info(fourcc);
	return answer_name(format ? format->name : NULL);
}

void answer_add_text(struct json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, json_object_new_string(text));
}

void answer_add_int(struct json_object *object, const char *key, int64_t number)
{
	json_object_object_add(object, key, json_object_new_int64(number));
}

void answer_print_json(struct json_object *json)
{
	fputs(json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE), stdout);
	json_object_put(json);
}
