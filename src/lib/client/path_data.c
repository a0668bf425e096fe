/* The Python package does not load this library, and has the same in _path.py. */
#include "path_data.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\n\r\f"
#define DIGITS "0123456789"
#define MAX_ARGUMENTS 7
/* Beyond this a coordinate cannot be sent. It also keeps the arithmetic of arcs finite. */
#define MAX_NUMBER 8388607
/* An arc with a lesser radius, or between ends so near, is a line. */
#define TINY 1e-9

struct point {
	double x, y;
};

struct pen {
	path_sink *sink;
	void *data;
	struct point at, start;
	struct point control; /* the last one, if `last` is a curve */
	char last; /* command, in lower case */
};

/* A letter for each argument: `x` and `y` may be relative, `n` is a number and `f` a flag. */
static const char *form_of(char command)
{
	static const char commands[] = "mlhvcsqtaz";
	static const char *const forms[] = {
		"xy", "xy", "x", "y", "xyxyxy", "xyxy", "xyxy", "xy", "nnnffxy", ""};
	const char *found = command ? strchr(commands, command) : NULL;
	return found ? forms[found - commands] : NULL;
}

static char lower(char letter)
{
	return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static const char *scan_digits(const char *text, double *value)
{
	for (; *text >= '0' && *text <= '9'; text++)
		*value = *value * 10 + (*text - '0');
	return text;
}

/* Returns what follows, or NULL. strtod() would heed the program's locale, and take hexadecimal. */
static const char *scan_number(const char *text, double *value)
{
	const char *digits = text + (*text == '+' || *text == '-');
	if (!strspn(digits + (*digits == '.'), DIGITS))
		return NULL;
	*value = 0;
	const char *end = scan_digits(digits, value);
	if (*end == '.') {
		double unit = 1;
		for (end++; *end >= '0' && *end <= '9'; end++)
			*value += (*end - '0') * (unit /= 10);
	}
	if (lower(*end) == 'e') {
		const char *power_digits = end + 1 + (end[1] == '+' || end[1] == '-');
		double power = 0;
		if (strspn(power_digits, DIGITS)) {
			bool negative = end[1] == '-';
			end = scan_digits(power_digits, &power);
			*value = *value == 0 ? 0 : *value * pow(10, negative ? -power : power);
		}
	}
	*value = *text == '-' ? -*value : *value;
	return end;
}

static const char *skip_separator(const char *text)
{
	text += strspn(text, BLANKS);
	return *text == ',' ? text + 1 + strspn(text + 1, BLANKS) : text;
}

static void step_to(struct pen *pen, enum blitd_step step, struct point to)
{
	pen->sink(pen->data, step, to.x, to.y);
	pen->at = to;
}

static void cubic_to(struct pen *pen, struct point first, struct point second, struct point to)
{
	step_to(pen, BLITD_STEP_CURVE, first);
	step_to(pen, BLITD_STEP_CURVE, second);
	step_to(pen, BLITD_STEP_CURVE, to);
	pen->control = second;
}

static struct point towards(struct point from, struct point to, double share)
{
	return (struct point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static void quadratic_to(struct pen *pen, struct point control, struct point to)
{
	cubic_to(pen, towards(pen->at, control, 2.0 / 3), towards(to, control, 2.0 / 3), to);
	pen->control = control;
}

/* The control point that carries on smoothly from the last command, if that is one of `kinds`. */
static struct point reflection(const struct pen *pen, const char *kinds)
{
	return strchr(kinds, pen->last) ? towards(pen->at, pen->control, -1) : pen->at;
}

/* The unit circle, stretched, turned and moved. */
struct ellipse {
	struct point centre, radii;
	double cos, sin;
};

/* The point at an angle, moved so far along its tangent. */
static struct point ellipse_point(const struct ellipse *ellipse, double angle, double along)
{
	double x = (cos(angle) - along * sin(angle)) * ellipse->radii.x;
	double y = (sin(angle) + along * cos(angle)) * ellipse->radii.y;
	return (struct point){ellipse->centre.x + x * ellipse->cos - y * ellipse->sin,
		ellipse->centre.y + x * ellipse->sin + y * ellipse->cos};
}

/* As in SVG's implementation notes, worked out where the ellipse is the unit circle. */
static void arc_to(struct pen *pen, const double *values, struct point to)
{
	struct ellipse ellipse = {towards(pen->at, to, 0.5), {fabs(values[0]), fabs(values[1])},
		cos(values[2] * M_PI / 180), sin(values[2] * M_PI / 180)};
	bool large = values[3] != 0, clockwise = values[4] != 0;
	double dx = pen->at.x - ellipse.centre.x, dy = pen->at.y - ellipse.centre.y;
	if (dx == 0 && dy == 0)
		return;
	if (ellipse.radii.x < TINY || ellipse.radii.y < TINY || hypot(dx, dy) < TINY) {
		step_to(pen, BLITD_STEP_LINE, to);
		return;
	}
	double x = (dx * ellipse.cos + dy * ellipse.sin) / ellipse.radii.x;
	double y = (dy * ellipse.cos - dx * ellipse.sin) / ellipse.radii.y;
	double half_chord = hypot(x, y), growth = fmax(half_chord, 1);
	ellipse.radii = (struct point){ellipse.radii.x * growth, ellipse.radii.y * growth};

	double half_sweep = asin(half_chord / growth);
	half_sweep = (large ? M_PI - half_sweep : half_sweep) * (clockwise ? 1 : -1);
	double middle = atan2(y, x) + (clockwise ? M_PI_2 : -M_PI_2);
	/* The chord's middle lies cos(half_sweep) from the centre, towards the arc's middle. */
	ellipse.centre = towards(ellipse.centre, ellipse_point(&ellipse, middle, 0), -cos(half_sweep));

	/* A cubic strays from an eighth of a turn by four millionths of the radius. */
	int count = (int)fmax(ceil(fabs(half_sweep) / (M_PI / 8) - TINY), 1);
	double sweep = 2 * half_sweep / count, handle = 4.0 / 3 * tan(sweep / 4);
	for (int i = 0; i < count; i++) {
		double from = middle - half_sweep + sweep * i;
		cubic_to(pen, ellipse_point(&ellipse, from, handle),
			ellipse_point(&ellipse, from + sweep, -handle),
			i + 1 < count ? ellipse_point(&ellipse, from + sweep, 0) : to);
	}
}

/* The values are absolute. */
static void obey(struct pen *pen, char command, const double *values)
{
	const struct point first = {values[0], values[1]}, second = {values[2], values[3]};
	if (pen->last == 'z' && command != 'm')
		step_to(pen, BLITD_STEP_MOVE, pen->start);
	switch (command) {
	case 'm':
		step_to(pen, BLITD_STEP_MOVE, first);
		pen->start = first;
		break;
	case 'l':
		step_to(pen, BLITD_STEP_LINE, first);
		break;
	case 'h':
		step_to(pen, BLITD_STEP_LINE, (struct point){values[0], pen->at.y});
		break;
	case 'v':
		step_to(pen, BLITD_STEP_LINE, (struct point){pen->at.x, values[0]});
		break;
	case 'c':
		cubic_to(pen, first, second, (struct point){values[4], values[5]});
		break;
	case 's':
		cubic_to(pen, reflection(pen, "cs"), first, second);
		break;
	case 'q':
		quadratic_to(pen, first, second);
		break;
	case 't':
		quadratic_to(pen, reflection(pen, "qt"), first);
		break;
	case 'a':
		arc_to(pen, values, (struct point){values[5], values[6]});
		break;
	default:
		step_to(pen, BLITD_STEP_CLOSE, pen->start);
	}
	pen->last = command;
}

/* Moves `text` past the arguments and returns NULL, or up to a mistake and says what is wanted. */
static const char *read_arguments(
	const char **text, const char *form, struct point origin, double *values)
{
	for (size_t i = 0; form[i]; i++) {
		*text = i ? skip_separator(*text) : *text;
		if (form[i] == 'f') {
			if (**text != '0' && **text != '1')
				return "a flag, 0 or 1";
			values[i] = *(*text)++ - '0';
			continue;
		}
		const char *end = scan_number(*text, &values[i]);
		if (!end)
			return "a number";
		values[i] += form[i] == 'x' ? origin.x : form[i] == 'y' ? origin.y : 0;
		if (!(fabs(values[i]) <= MAX_NUMBER))
			return "a number that stays within 8388607 of 0";
		*text = end;
	}
	return NULL;
}

/* Like read_arguments(), for a command's letter and all the sets of arguments that follow it. */
static const char *read_command(const char **text, struct pen *pen)
{
	char command = lower(**text);
	bool relative = command == **text;
	const char *form = form_of(command);
	if (!pen->last && command != 'm')
		return "M or m, to start the path";
	if (!form)
		return "a command, one of MLHVCSQTAZ";
	*text += 1 + strspn(*text + 1, BLANKS);
	for (bool more = true; more; command = (char)(command == 'm' ? 'l' : command)) {
		double values[MAX_ARGUMENTS] = {0};
		const char *wanted =
			read_arguments(text, form, relative ? pen->at : (struct point){0}, values);
		if (wanted)
			return wanted;
		obey(pen, command, values);
		*text = skip_separator(*text);
		more = *form && **text && strchr(DIGITS "+-.", **text);
	}
	return NULL;
}

bool path_data_read(const char *text, path_sink *sink, void *data, struct path_mistake *mistake)
{
	struct pen pen = {sink, data};
	const char *at = text + strspn(text, BLANKS), *wanted = NULL;
	while (*at && !wanted)
		wanted = read_command(&at, &pen);
	*mistake = (struct path_mistake){(size_t)(at - text), wanted};
	return !wanted;
}
