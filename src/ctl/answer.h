#pragma once

/* What the queries share in printing their answers. */

#include <json.h>
#include <stdint.h>

/* A daemon may be newer than the library: these give "unknown" in place of NULL. */
const char *answer_name(const char *name);
const char *answer_format_name(uint32_t fourcc);

void answer_add_text(struct json_object *object, const char *key, const char *text);
void answer_add_int(struct json_object *object, const char *key, int64_t number);

/* Prints JSON with no line break in it or after it, and frees it. */
void answer_print_json(struct json_object *json);
