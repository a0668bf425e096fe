#include "number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"

static const struct {
	const char *suffix;
	int64_t nanoseconds;
} time_units[] = {
	{"h", 3600000000000},
	{"min", 60000000000},
	{"s", 1000000000},
	{"ms", 1000000},
	{"us", 1000},
	{"ns", 1},
};

/* Returns what follows the decimal that starts `text`, or NULL if none does. */
static const char *scan_decimal(const char *text, double *value)
{
	char *end;
	*value = g_ascii_strtod(text, &end);
	/* That also takes blanks, hexadecimal, "inf" and "nan". */
	size_t length = (size_t)(end - text);
	return length > 0 && strspn(text, "0123456789+-.eE") >= length ? end : NULL;
}

static bool to_fixed(const char *text, double real, double unit, int32_t *value, GError **error)
{
	double scaled = round(real * unit);
	if (scaled < INT32_MIN || scaled > INT32_MAX)
		return fail(error, STATUS_REFUSED, "'%s' is out of range; keep it from %.0f to %.0f", text,
			ceil(INT32_MIN / unit), floor(INT32_MAX / unit));
	*value = (int32_t)scaled;
	return true;
}

bool number_parse_int(const char *text, int32_t *value, GError **error)
{
	double real;
	const char *rest = scan_decimal(text, &real);
	if (!rest || *rest || real != floor(real))
		return fail(error, STATUS_USAGE, "'%s' is not a whole number, such as 12 or -3", text);
	return to_fixed(text, real, 1, value, error);
}

bool number_parse_fixed(const char *text, double unit, int32_t *value, GError **error)
{
	double real;
	const char *rest = scan_decimal(text, &real);
	if (!rest || *rest)
		return fail(error, STATUS_USAGE, "'%s' is not a number, such as 12 or 0.5", text);
	return to_fixed(text, real, unit, value, error);
}

bool number_parse_real(const char *text, double unit, double *value, GError **error)
{
	int32_t fixed = 0;
	bool parsed = number_parse_fixed(text, unit, &fixed, error);
	*value = fixed / unit;
	return parsed;
}

bool number_parse_length(const char *text, int32_t length[2], GError **error)
{
	double percent = 0;
	double pixels;
	const char *rest = scan_decimal(text, &pixels);
	if (rest && *rest == '%') {
		percent = pixels;
		pixels = 0;
		rest++;
		if (*rest == '+' || *rest == '-')
			rest = scan_decimal(rest, &pixels);
	}
	if (!rest || *rest)
		return fail(
			error, STATUS_USAGE, "'%s' is not a length, such as 12, 50%% or 100%%-20", text);
	return to_fixed(text, percent, UNIT_PERCENT, &length[0], error) &&
		to_fixed(text, pixels, UNIT_COORD, &length[1], error);
}

bool number_parse_time(const char *text, int64_t *nanoseconds, GError **error)
{
	double count;
	const char *suffix = scan_decimal(text, &count);
	for (size_t i = 0; suffix && i < G_N_ELEMENTS(time_units); i++) {
		bool bare_zero = !*suffix && count == 0;
		if (!bare_zero && strcmp(suffix, time_units[i].suffix) != 0)
			continue;
		double scaled = round(count * (double)time_units[i].nanoseconds);
		if (scaled < 0 || scaled >= (double)INT64_MAX)
			return fail(
				error, STATUS_REFUSED, "'%s' is out of range; keep it from 0 to 292 years", text);
		*nanoseconds = (int64_t)scaled;
		return true;
	}
	return fail(error, STATUS_USAGE, "'%s' is not a time, such as 500ms or 2s", text);
}

void number_print_fixed(GString *out, int32_t value, double unit)
{
	static const char *const formats[] = {"%.0f", "%.1f", "%.2f", "%.3f", "%.4f", "%.5f"};
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		g_ascii_formatd(text, sizeof(text), formats[i], value / unit);
		if (round(g_ascii_strtod(text, NULL) * unit) == value)
			break;
	}
	g_string_append(out, text);
}

void number_print_length(GString *out, const int32_t length[2])
{
	if (length[0] != 0) {
		number_print_fixed(out, length[0], UNIT_PERCENT);
		g_string_append(out, length[1] > 0 ? "%+" : "%");
	}
	if (length[0] == 0 || length[1] != 0)
		number_print_fixed(out, length[1], UNIT_COORD);
}

void number_print_time(GString *out, int64_t nanoseconds)
{
	size_t i = 0;
	/* Seconds are the largest unit that is printed. */
	while (time_units[i].nanoseconds > 1000000000 || nanoseconds % time_units[i].nanoseconds != 0)
		i++;
	g_string_append_printf(
		out, "%" PRId64 "%s", nanoseconds / time_units[i].nanoseconds, time_units[i].suffix);
}
