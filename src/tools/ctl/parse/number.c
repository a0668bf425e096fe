#include "tools/ctl/parse/number.h"

#include <inttypes.h>
#include <math.h>

#include "protocol/spelling.h"
#include "tools/ctl/parse/failure.h"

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
	const char *rest = spelling_scan_decimal(text, &real);
	if (!rest || *rest || real != floor(real))
		return fail(error, STATUS_USAGE, "'%s' is not a whole number, such as 12 or -3", text);
	return to_fixed(text, real, 1, value, error);
}

bool number_parse_fixed(const char *text, double unit, int32_t *value, GError **error)
{
	double real;
	const char *rest = spelling_scan_decimal(text, &real);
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
	double percent, pixels;
	const char *rest = spelling_scan_length(text, &percent, &pixels);
	if (!rest || *rest)
		return fail(
			error, STATUS_USAGE, "'%s' is not a length, such as 12, 50%% or 100%%-20", text);
	return to_fixed(text, percent, UNIT_PERCENT, &length[0], error) &&
		to_fixed(text, pixels, UNIT_COORD, &length[1], error);
}

bool number_parse_time(const char *text, int64_t *nanoseconds, GError **error)
{
	double time;
	if (!spelling_read_time(text, &time))
		return fail(error, STATUS_USAGE, "'%s' is not a time, such as 500ms or 2s", text);
	if (time < 0 || time >= (double)INT64_MAX)
		return fail(
			error, STATUS_REFUSED, "'%s' is out of range; keep it from 0 to 292 years", text);
	*nanoseconds = llround(time);
	return true;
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
	const struct spelling_unit *unit = spelling_time_units;
	/* Seconds are the largest unit that is printed. */
	while (unit->nanoseconds > SECOND || nanoseconds % unit->nanoseconds != 0)
		unit++;
	g_string_append_printf(out, "%" PRId64 "%s", nanoseconds / unit->nanoseconds, unit->suffix);
}
