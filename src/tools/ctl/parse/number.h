#pragma once

/*
 * Numbers as scripts spell them, in any locale. A misspelling fails as wrong usage; a number that
 * does not fit is refused.
 */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What 1 becomes in each fixed-point form. */
#define UNIT_COORD 256.0
#define UNIT_NUMBER 65536.0
#define UNIT_HERTZ 1000.0
#define UNIT_PERCENT (UNIT_NUMBER / 100)

#define SECOND 1000000000

bool number_parse_int(const char *text, int32_t *value, GError **error);

/* Reads a decimal and rounds it to the nearest 1/`unit`. */
bool number_parse_fixed(const char *text, double unit, int32_t *value, GError **error);

/* Likewise, but gives the rounded value itself. */
bool number_parse_real(const char *text, double unit, double *value, GError **error);

/* Reads `12`, `50%` or `100%-20` as a 16.16 fraction, then a 24.8 offset. */
bool number_parse_length(const char *text, int32_t length[2], GError **error);

/* Reads `500ms`, `2s` and the like. */
bool number_parse_time(const char *text, int64_t *nanoseconds, GError **error);

/* These append the shortest spelling that reads back as the same value. */
void number_print_fixed(GString *out, int32_t value, double unit);
void number_print_length(GString *out, const int32_t length[2]);
void number_print_time(GString *out, int64_t nanoseconds);
