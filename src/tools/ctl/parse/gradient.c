#include "tools/ctl/parse/gradient.h"

#include <string.h>

#include "tools/ctl/parse/color.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/number.h"

#define UNPLACED (-1.0)

static bool parse_ends(const char *text, struct blitd_gradient *gradient, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ",", 5);
	if (g_strv_length(parts) != 4)
		return fail(error, STATUS_USAGE, "'%s' is not of the form X0,Y0,X1,Y1", text);
	return number_parse_real(parts[0], UNIT_COORD, &gradient->x0, error) &&
		number_parse_real(parts[1], UNIT_COORD, &gradient->y0, error) &&
		number_parse_real(parts[2], UNIT_COORD, &gradient->x1, error) &&
		number_parse_real(parts[3], UNIT_COORD, &gradient->y1, error);
}

/* `least` is the last place given so far. */
static bool parse_stop(const char *text, double least, struct blitd_stop *stop, GError **error)
{
	const char *colon = strchr(text, ':');
	stop->at = UNPLACED;
	if (!colon)
		return color_parse(text, &stop->color, error);

	size_t length = (size_t)(colon - text);
	bool is_percent = length > 0 && colon[-1] == '%';
	g_autofree char *place = g_strndup(text, length - is_percent);
	int32_t fixed;
	if (!number_parse_fixed(place, is_percent ? UNIT_PERCENT : UNIT_NUMBER, &fixed, NULL))
		return fail(error, STATUS_USAGE, "'%s' is not a stop, such as red or 30%%:#0f0", text);
	stop->at = fixed / UNIT_NUMBER;
	if (stop->at < least || stop->at > 1)
		return fail(error, STATUS_REFUSED,
			"'%s' is out of place; keep the stops in order, from 0%% to 100%%", text);
	return color_parse(colon + 1, &stop->color, error);
}

static void place_stops(struct blitd_stop *stops, size_t count)
{
	if (stops[0].at < 0)
		stops[0].at = 0;
	if (stops[count - 1].at < 0)
		stops[count - 1].at = 1;
	for (size_t from = 0, to = 1; to < count; to++) {
		if (stops[to].at < 0)
			continue;
		double step = (stops[to].at - stops[from].at) / (double)(to - from);
		for (size_t i = from + 1; i < to; i++)
			stops[i].at = stops[from].at + step * (double)(i - from);
		from = to;
	}
}

static bool parse_stops(const char *text, struct blitd_gradient *gradient, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ",", BLITD_MAX_STOPS + 1);
	gradient->count = g_strv_length(parts);
	if (gradient->count == 0 || gradient->count > BLITD_MAX_STOPS)
		return fail(error, STATUS_REFUSED, "give from 1 to %d colours", BLITD_MAX_STOPS);
	double least = 0;
	for (size_t i = 0; i < gradient->count; i++) {
		if (!parse_stop(parts[i], least, &gradient->stops[i], error))
			return false;
		least = MAX(least, gradient->stops[i].at);
	}
	place_stops(gradient->stops, gradient->count);
	return true;
}

bool gradient_parse(
	const char *ends, const char *stops, struct blitd_gradient *gradient, GError **error)
{
	if (!parse_ends(ends, gradient, error))
		return fail_in(error, "gradient");
	return parse_stops(stops, gradient, error) || fail_in(error, "stops");
}
