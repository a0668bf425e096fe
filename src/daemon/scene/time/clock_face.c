#include "daemon/scene/time/clock_face.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "protocol/messages.h"

#define MINUTE 60
#define HOUR 3600
#define DAY 86400
#define CONSTANT INT32_MAX

#define MAX_WIDTH 99
/* So many of its smallest units are tried for a change. Enough for the days of a month. */
#define LOOK_AHEAD 64
/* Of a budget, for one conversion or character. */
#define PART_COST 4096

/* One character of a format, or one conversion such as %-d. */
struct part {
	const char *start, *end;
	char letter; /* 0 for a character that stands for itself */
	char padding; /* the last of the flags _, - and 0; or 0 */
	int width;
};

struct format {
	struct part parts[CLOCK_MAX_FORMAT];
	size_t count;
	int32_t unit; /* the seconds that its fastest part counts, or CONSTANT */
};

/* 0 for a letter that has no meaning. */
static int32_t unit_of(char letter, bool counts_down)
{
	static const struct {
		const char *of_date, *of_countdown;
		int32_t unit;
	} units[] = {
		{"%nt", "%nt", CONSTANT},
		{"STXcrs", "STs", 1},
		{"MR", "MR", MINUTE},
		{"HIPklp", "H", HOUR},
		{"ABCDFGUVWYZabdeghjmuwxyz", "d", DAY},
	};
	for (size_t i = 0; letter && i < LENGTH(units); i++)
		if (strchr(counts_down ? units[i].of_countdown : units[i].of_date, letter))
			return units[i].unit;
	return 0;
}

static struct part read_conversion(const char *at)
{
	struct part part = {at++};
	for (; *at && strchr("_-0^#", *at); at++)
		if (*at != '^' && *at != '#')
			part.padding = *at;
	for (; g_ascii_isdigit(*at); at++)
		part.width = MIN(part.width * 10 + (*at - '0'), MAX_WIDTH + 1);
	at += *at == 'E' || *at == 'O';
	part.letter = *at;
	part.end = *at ? g_utf8_next_char(at) : at;
	return part;
}

static bool check_conversion(const struct part *part, bool counts_down, struct fault *fault)
{
	int length = (int)(part->end - part->start);
	if (!unit_of(part->letter, counts_down))
		return FAIL(fault, BLITD_ERROR_INVALID, "clock", "a %s has no \"%.*s\"; use %s",
			counts_down ? "countdown" : "clock", length, part->start,
			counts_down ? "%d, %H, %M, %S, %R, %T or %s"
						: "what strftime(3) lists, or %% for a percent sign");
	return part->width <= MAX_WIDTH ||
		FAIL(fault, BLITD_ERROR_LIMIT, "clock", "\"%.*s\" is too wide; use a width of at most %d",
			length, part->start, MAX_WIDTH);
}

static bool parse(const struct clock_face *face, struct format *format, struct fault *fault)
{
	if (strlen(face->format) > CLOCK_MAX_FORMAT)
		return FAIL(fault, BLITD_ERROR_LIMIT, "clock", "the format has %zu bytes; use at most %d",
			strlen(face->format), CLOCK_MAX_FORMAT);
	format->count = 0;
	format->unit = CONSTANT;
	for (const char *at = face->format; *at;) {
		struct part part = {at, g_utf8_next_char(at)};
		if (*at == '%') {
			part = read_conversion(at);
			if (!check_conversion(&part, face->counts_down, fault))
				return false;
			format->unit = MIN(format->unit, unit_of(part.letter, face->counts_down));
		}
		format->parts[format->count++] = part;
		at = part.end;
	}
	return true;
}

/* Once it is too long, only its length grows. */
struct text {
	char bytes[CLOCK_MAX_TEXT + 1];
	size_t length;
};

static void add(struct text *text, const char *bytes, size_t length)
{
	if (text->length + length <= CLOCK_MAX_TEXT) {
		memcpy(text->bytes + text->length, bytes, length);
		text->bytes[text->length + length] = '\0';
	}
	text->length += length;
}

static void add_number(struct text *text, const struct part *part, int digits, int64_t number)
{
	char bytes[MAX_WIDTH + 1];
	int width = part->padding == '-' ? 0 : part->width ? part->width : digits;
	snprintf(
		bytes, sizeof(bytes), part->padding == '_' ? "%*lld" : "%0*lld", width, (long long)number);
	add(text, bytes, strlen(bytes));
}

/* Wide characters are Unicode in every locale, whatever its encoding. */
static void add_conversion(
	struct text *text, const struct part *part, const struct tm *fields, locale_t locale)
{
	wchar_t format[CLOCK_MAX_FORMAT + 1], wide[CLOCK_MAX_TEXT + 1];
	size_t length = 0;
	for (const char *at = part->start; at < part->end; at++)
		format[length++] = (unsigned char)*at;
	format[length] = 0;
	length = wcsftime_l(wide, LENGTH(wide), format, fields, locale);
	for (size_t i = 0; i < length; i++) {
		char bytes[6];
		add(text, bytes, (size_t)g_unichar_to_utf8((gunichar)wide[i], bytes));
	}
}

static void write_date(
	struct text *text, const struct format *format, const struct clock_face *face, int64_t second)
{
	struct tm fields = zone_split(face->zone, second);
	text->length = 0;
	text->bytes[0] = '\0';
	for (const struct part *part = format->parts; part < format->parts + format->count; part++) {
		if (!part->letter)
			add(text, part->start, (size_t)(part->end - part->start));
		else if (part->letter == 's') /* the C library would take the fields for its own zone's */
			add_number(text, part, 1, second);
		else
			add_conversion(text, part, &fields, face->locale);
	}
}

static int64_t find_change(const struct text *text, const struct format *format,
	const struct clock_face *face, int64_t second, int64_t *budget)
{
	if (format->unit == CONSTANT)
		return INT64_MAX;
	for (int i = 0; i < LOOK_AHEAD; i++) {
		struct text later;
		second = zone_next(face->zone, second, format->unit);
		write_date(&later, format, face, second);
		*budget -= (int64_t)format->count * PART_COST;
		if (strcmp(later.bytes, text->bytes) != 0)
			break;
	}
	return second;
}

static bool has_any(const struct format *format, const char *letters)
{
	for (size_t i = 0; i < format->count; i++)
		if (format->parts[i].letter && strchr(letters, format->parts[i].letter))
			return true;
	return false;
}

/* Each unit has what the larger ones in the format leave, so that %H alone counts past 23. */
static void write_countdown(
	struct text *text, const struct format *format, const struct clock_face *face, int64_t left)
{
	int64_t under_days = has_any(format, "d") ? left % DAY : left;
	int64_t under_hours = has_any(format, "HRT") ? under_days % HOUR : under_days;
	int64_t under_minutes = has_any(format, "MRT") ? under_hours % MINUTE : under_hours;
	for (const struct part *part = format->parts; part < format->parts + format->count; part++) {
		switch (part->letter) {
		case 0:
			add(text, part->start, (size_t)(part->end - part->start));
			break;
		case 'd':
			add_number(text, part, 2, left / DAY);
			break;
		case 'H':
			add_number(text, part, 2, under_days / HOUR);
			break;
		case 'M':
			add_number(text, part, 2, under_hours / MINUTE);
			break;
		case 'S':
			add_number(text, part, 2, under_minutes);
			break;
		case 's':
			add_number(text, part, 1, left);
			break;
		case 'R':
		case 'T':
			add_number(text, part, 2, under_days / HOUR);
			add(text, ":", 1);
			add_number(text, &(struct part){0}, 2, under_hours / MINUTE);
			if (part->letter == 'T') {
				add(text, ":", 1);
				add_number(text, &(struct part){0}, 2, under_minutes);
			}
			break;
		default:
			add_conversion(text, part, &(struct tm){0}, face->locale);
		}
	}
}

bool clock_face_read(const struct clock_face *face, int64_t second, struct clock_reading *reading,
	int64_t *budget, struct fault *fault)
{
	struct format format;
	if (!parse(face, &format, fault))
		return false;
	struct text text = {0};
	*budget -= (int64_t)format.count * PART_COST;
	if (face->counts_down) {
		int64_t left = MAX(face->until - second, 0);
		write_countdown(&text, &format, face, left);
		bool ended = format.unit == CONSTANT || left < format.unit;
		reading->next = ended ? INT64_MAX : second + left % format.unit + 1;
	} else {
		write_date(&text, &format, face, second);
		reading->next = find_change(&text, &format, face, second, budget);
	}
	memcpy(reading->text, text.bytes, sizeof(reading->text));
	return text.length <= CLOCK_MAX_TEXT ||
		FAIL(fault, BLITD_ERROR_LIMIT, "clock",
			"the clock's text would have %zu bytes; use a format that gives at most %d",
			text.length, CLOCK_MAX_TEXT);
}
