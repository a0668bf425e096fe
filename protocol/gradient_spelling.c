#include "protocol/gradient_spelling.h"

#include <stdio.h>
#include <string.h>

#include "protocol/spelling.h"

#define UNPLACED (-1.0)
#define NUMBER_UNIT 65536.0
#define COORD_UNIT 256.0

#define MISTAKE(why, ...) \
	(mistake->kind = (why), snprintf(mistake->message, sizeof(mistake->message), __VA_ARGS__), \
		false)

static bool to_fixed(double scaled, int32_t *fixed)
{
	if (!(scaled >= INT32_MIN && scaled <= INT32_MAX))
		return false;
	*fixed = (int32_t)(scaled + (scaled < 0 ? -0.5 : 0.5));
	return true;
}

bool spelling_read_lengths(const char *text, size_t count, int32_t lengths[][2])
{
	for (size_t i = 0; i < count; i++) {
		double percent, pixels;
		const char *end = spelling_scan_length(text, &percent, &pixels);
		if (!end || end - text >= SPELLING_WORD || *end != (i + 1 < count ? ',' : '\0') ||
			!to_fixed(percent * NUMBER_UNIT / 100, &lengths[i][0]) ||
			!to_fixed(pixels * COORD_UNIT, &lengths[i][1]))
			return false;
		text = end + 1;
	}
	return true;
}

/* `least` is the last place given so far. */
static bool read_place(
	const char *stop, double least, double *place, struct spelling_mistake *mistake)
{
	const char *end = spelling_scan_decimal(stop, place);
	bool is_percent = end && *end == '%';
	int32_t fixed;
	if (!end || end[is_percent] != ':' ||
		!to_fixed(*place * NUMBER_UNIT / (is_percent ? 100 : 1), &fixed))
		return MISTAKE(MISTAKE_FORM, "'%s' is not a stop, such as red or 30%%:#0f0", stop);
	*place = fixed / NUMBER_UNIT;
	return (*place >= least && *place <= 1) ||
		MISTAKE(MISTAKE_RANGE, "'%s' is out of place; keep the stops in order, from 0%% to 100%%",
			stop);
}

static bool read_color(const char *text, uint32_t *color, struct spelling_mistake *mistake)
{
	if (spelling_read_color(text, color))
		return true;
	snprintf(mistake->color, sizeof(mistake->color), "%s", text);
	return MISTAKE(
		MISTAKE_COLOR, "'%s' is not a colour; use #rgb, #rrggbb, #rrggbbaa or a CSS name", text);
}

static void spread_places(double *places, size_t count)
{
	if (places[0] < 0)
		places[0] = 0;
	if (places[count - 1] < 0)
		places[count - 1] = 1;
	for (size_t from = 0, to = 1; to < count; to++) {
		if (places[to] < 0)
			continue;
		double step = (places[to] - places[from]) / (double)(to - from);
		for (size_t i = from + 1; i < to; i++)
			places[i] = places[from] + step * (double)(i - from);
		from = to;
	}
}

bool spelling_read_stops(
	const char *text, struct spelled_stops *stops, struct spelling_mistake *mistake)
{
	*stops = (struct spelled_stops){.count = 1};
	for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
		stops->count++;
	if (stops->count > BLITD_MAX_STOPS)
		return MISTAKE(MISTAKE_RANGE, "give from 1 to %d colours", BLITD_MAX_STOPS);

	double least = 0;
	for (size_t i = 0; i < stops->count; i++) {
		char stop[SPELLING_WORD] = "";
		size_t length = strcspn(text, ",");
		if (length >= sizeof(stop))
			return MISTAKE(MISTAKE_FORM, "stop %zu is too long; write it as 30%%:#0f0", i + 1);
		memcpy(stop, text, length);
		text += length + 1;

		const char *colon = strchr(stop, ':');
		stops->places[i] = UNPLACED;
		if ((colon && !read_place(stop, least, &stops->places[i], mistake)) ||
			!read_color(colon ? colon + 1 : stop, &stops->colors[i], mistake))
			return false;
		least = colon ? stops->places[i] : least;
	}
	spread_places(stops->places, stops->count);
	return true;
}
