#pragma once

/* What the queries share in printing their answers. */

#include <blitd.h>
#include <glib.h>
#include <json.h>
#include <stdint.h>

/* A daemon may be newer than the library: these give "unknown" in place of NULL. */
const char *answer_name(const char *name);
const char *answer_format_name(uint32_t fourcc);

void answer_add_text(struct json_object *object, const char *key, const char *text);
void answer_add_int(struct json_object *object, const char *key, int64_t number);

/* Adds `number` with its point moved `places` to the left, exactly. */
void answer_add_decimal(struct json_object *object, const char *key, int64_t number, int places);
void answer_add_output(struct json_object *json, const struct blitd_output *output);

/* Prints text as one word of a script, quoted only if it must be. A terminal gets no controls. */
void answer_print_word(const char *text);

/* A program at the other end of a pipe may be waiting for the answer. */
bool answer_flush(GError **error);

/* Prints JSON with no line break in it or after it, and frees it. */
void answer_print_json(struct json_object *json);
