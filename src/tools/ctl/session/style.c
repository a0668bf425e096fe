#include "tools/ctl/session/style.h"

#include <string.h>

#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/gradient.h"
#include "tools/ctl/parse/number.h"
#include "tools/ctl/session/property.h"

static const struct {
	const char *name;
	enum style_keys group;
} all_keys[] = {
	{"color", STYLE_COLOR},
	{"index", STYLE_COLOR},
	{"gradient", STYLE_COLOR},
	{"radial", STYLE_COLOR},
	{"stops", STYLE_COLOR},
	{"blend", STYLE_BLEND},
	{"smooth", STYLE_SMOOTH},
	{"stroke", STYLE_STROKE},
	{"cap", STYLE_CAP},
	{"join", STYLE_JOIN},
	{"rule", STYLE_RULE},
	{"radius", STYLE_RADIUS},
	{"crop", STYLE_BLIT},
	{"key", STYLE_BLIT},
	{"key-index", STYLE_BLIT},
	{"opacity", STYLE_BLIT},
	{"tint", STYLE_BLIT},
	{"mirror", STYLE_BLIT},
	{"scale", STYLE_BLIT},
	{"scale-x", STYLE_BLIT},
	{"scale-y", STYLE_BLIT},
	{"angle", STYLE_BLIT},
	{"anchor", STYLE_BLIT},
	{"filter", STYLE_BLIT},
	{"font", STYLE_FONT},
	{"size", STYLE_FONT},
	{"width", STYLE_FONT},
	{"align", STYLE_ALIGN},
	{"lines", STYLE_MEASURE},
	{"markup", STYLE_MEASURE},
	{"digits", STYLE_MEASURE},
	{"line-height", STYLE_MEASURE},
	{"letter-spacing", STYLE_MEASURE},
};

static const char *const caps[] = {
	[BLITD_CAP_BUTT] = "butt", [BLITD_CAP_ROUND] = "round", [BLITD_CAP_SQUARE] = "square", NULL};
static const char *const joins[] = {
	[BLITD_JOIN_MITER] = "miter", [BLITD_JOIN_ROUND] = "round", [BLITD_JOIN_BEVEL] = "bevel", NULL};
static const char *const rules[] = {"nonzero", "even-odd", NULL};

/* Keeps the first failure, so that keys can be read one after another and checked once. */
struct reader {
	const struct args *args;
	GError *error;
};

void style_init(struct style *style, uint32_t color, enum blitd_blend blend)
{
	*style = (struct style){.paint = *BLITD_PAINT(color, .blend = blend)};
}

void style_print_keys(GString *out, unsigned keys)
{
	for (size_t i = 0; i < G_N_ELEMENTS(all_keys); i++) {
		if (all_keys[i].group & keys)
			g_string_append_printf(out, " %s", all_keys[i].name);
	}
}

bool style_takes(unsigned keys, const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(all_keys); i++) {
		if (all_keys[i].group & keys && args_match(word, all_keys[i].name))
			return true;
	}
	return false;
}

static bool check_word(
	const char *word, unsigned keys, const char *primitive, struct args *args, GError **error)
{
	if (style_takes(keys, word) || args_is_claimed(args, word))
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(all_keys); i++) {
		if (!args_match(word, all_keys[i].name))
			continue;
		g_autoptr(GString) suitable = g_string_new(NULL);
		style_print_keys(suitable, keys);
		return fail(error, STATUS_USAGE, "the key '%s' does not suit %s, which takes%s%s",
			all_keys[i].name, primitive, keys ? ":" : " none", suitable->str);
	}
	GPtrArray *choices = g_ptr_array_new();
	for (size_t i = 0; i < G_N_ELEMENTS(all_keys); i++) {
		if (all_keys[i].group & keys)
			choices_add(choices, all_keys[i].name);
	}
	return args_reject(args, word, choices, error);
}

/* NULL if the key is absent or empty, which both mean its default. */
static const char *text_of(const struct reader *reader, const char *key)
{
	const char *text = reader->error ? NULL : args_peek(reader->args, key);
	return text && *text ? text : NULL;
}

/* The readers that give a bool say whether the key is there, and else leave their result alone. */
static bool read_value(
	struct reader *reader, const char *key, enum blitd_property like, struct blitd_value *value)
{
	const char *text = text_of(reader, key);
	if (!text)
		return false;
	const struct blitd_property_info *info = blitd_property_info(like);
	if (value_parse(info, text, value, &reader->error) &&
		value_check_range(info, value, &reader->error))
		return true;
	return fail_in(&reader->error, key);
}

static bool read_word(
	struct reader *reader, const char *key, enum blitd_property like, uint32_t *word)
{
	struct blitd_value value;
	if (!read_value(reader, key, like, &value))
		return false;
	*word = (uint32_t)value.words[0];
	return true;
}

static uint32_t read_property(
	struct reader *reader, enum blitd_property property, uint32_t fallback)
{
	read_word(reader, blitd_property_info(property)->key, property, &fallback);
	return fallback;
}

static double read_number(struct reader *reader, enum blitd_property property)
{
	uint32_t initial = (uint32_t)blitd_property_info(property)->initial;
	return (int32_t)read_property(reader, property, initial) / UNIT_NUMBER;
}

static unsigned read_choice(struct reader *reader, const char *key, const char *const *names)
{
	const char *text = text_of(reader, key);
	unsigned index = 0;
	if (text)
		value_parse_choice(key, text, names, &index, &reader->error);
	return index;
}

static void read_color(struct reader *reader, struct style *style)
{
	struct blitd_paint *paint = &style->paint;
	bool has_color = read_word(reader, "color", BLITD_PROPERTY_COLOR, &paint->color);
	paint->indexed = read_word(reader, "index", BLITD_PROPERTY_KEY_INDEX, &paint->color);
	const char *ends = text_of(reader, "gradient");
	const char *circle = text_of(reader, "radial");
	const char *stops = text_of(reader, "stops");
	if (reader->error)
		return;
	paint->radial = circle != NULL;
	const char *place = circle ? circle : ends;
	if (has_color + paint->indexed + (ends != NULL) + paint->radial > 1)
		fail(&reader->error, STATUS_USAGE, "give only one of color=, index= and gradient=%s",
			circle ? " or radial=" : "");
	else if (circle && !stops)
		fail(&reader->error, STATUS_USAGE,
			"radial= and stops= go together, as in radial=50,50,40 stops=red,blue");
	else if (!place != !stops)
		fail(&reader->error, STATUS_USAGE,
			"gradient= and stops= go together, as in gradient=0,0,100,0 stops=red,blue");
	else if (place && gradient_parse(place, paint->radial, stops, &style->gradient, &reader->error))
		paint->gradient = &style->gradient;
}

static void read_paint(struct reader *reader, struct style *style)
{
	struct blitd_paint *paint = &style->paint;
	read_color(reader, style);
	paint->blend = read_property(reader, BLITD_PROPERTY_BLEND, paint->blend);
	paint->smooth = read_property(reader, BLITD_PROPERTY_SMOOTH, false);
	paint->stroke = read_number(reader, BLITD_PROPERTY_STROKE);
	paint->cap = read_choice(reader, "cap", caps);
	paint->join = read_choice(reader, "join", joins);
	paint->even_odd = read_choice(reader, "rule", rules);
	style->radius = read_number(reader, BLITD_PROPERTY_RADIUS);
}

static void read_transform(struct reader *reader, struct style *style)
{
	struct blitd_blit *blit = &style->blit;
	double scale = read_number(reader, BLITD_PROPERTY_SCALE);
	double scale_x = scale * read_number(reader, BLITD_PROPERTY_SCALE_X);
	double scale_y = scale * read_number(reader, BLITD_PROPERTY_SCALE_Y);
	/* To the library a scale of 0 means 1, and a negative one draws nothing. */
	blit->scale_x = scale_x > 0 ? scale_x : -1;
	blit->scale_y = scale_y > 0 ? scale_y : -1;
	blit->angle = read_number(reader, BLITD_PROPERTY_ANGLE);
	blit->mirror = read_property(reader, BLITD_PROPERTY_MIRROR, BLITD_MIRROR_NONE);
	blit->filter = read_property(reader, BLITD_PROPERTY_FILTER, BLITD_FILTER_NEAREST);

	struct blitd_value anchor;
	if (read_value(reader, "anchor", BLITD_PROPERTY_ANCHOR, &anchor)) {
		style->anchor_x = anchor.words[0] / UNIT_NUMBER;
		blit->pivot_x = anchor.words[1] / UNIT_COORD;
		style->anchor_y = anchor.words[2] / UNIT_NUMBER;
		blit->pivot_y = anchor.words[3] / UNIT_COORD;
	}
}

static void read_blit(struct reader *reader, struct style *style)
{
	struct blitd_blit *blit = &style->blit;
	*blit = *BLITD_BLIT(.blend = style->paint.blend);
	blit->transparency = 1 - read_number(reader, BLITD_PROPERTY_OPACITY);
	/* To the library a tint of 0 means none. Transparent white does what that colour would. */
	if (read_word(reader, "tint", BLITD_PROPERTY_TINT, &blit->tint) && blit->tint == 0)
		blit->tint = 0x00ffffff;
	if (read_word(reader, "key", BLITD_PROPERTY_KEY, &blit->key))
		blit->keying = BLITD_KEYING_COLOR;
	if (read_word(reader, "key-index", BLITD_PROPERTY_KEY_INDEX, &blit->key))
		blit->keying = BLITD_KEYING_INDEX;

	struct blitd_value crop;
	if (read_value(reader, "crop", BLITD_PROPERTY_CROP, &crop)) {
		style->crop =
			(struct blitd_rect){crop.words[0], crop.words[1], crop.words[2], crop.words[3]};
		blit->crop = &style->crop;
	}
	read_transform(reader, style);
}

static void read_font(struct reader *reader, struct style *style)
{
	struct blitd_text *text = &style->text;
	*text = *BLITD_TEXT(.font_size = read_number(reader, BLITD_PROPERTY_FONT_SIZE));
	struct blitd_value font;
	if (read_value(reader, "font", BLITD_PROPERTY_FONT, &font))
		text->font = font.text;
	text->align = read_property(reader, BLITD_PROPERTY_ALIGN, BLITD_ALIGN_START);
	text->lines = (int32_t)read_property(reader, BLITD_PROPERTY_LINES, 0);
	text->markup = read_property(reader, BLITD_PROPERTY_MARKUP, false);
	text->digits = read_property(reader, BLITD_PROPERTY_DIGITS, BLITD_DIGITS_NORMAL);
	text->line_height = read_number(reader, BLITD_PROPERTY_LINE_HEIGHT);
	text->letter_spacing = read_number(reader, BLITD_PROPERTY_LETTER_SPACING);
	/* With no parent to take a share of, a width is a plain count too. */
	uint32_t width = 0;
	read_word(reader, "width", BLITD_PROPERTY_LINES, &width);
	text->width = (int32_t)width;
}

bool style_read(
	struct style *style, unsigned keys, const char *primitive, struct args *args, GError **error)
{
	for (char **word = args->words; *word; word++) {
		if (!check_word(*word, keys, primitive, args, error))
			return false;
	}
	struct reader reader = {.args = args};
	read_paint(&reader, style);
	if (keys & STYLE_BLIT)
		read_blit(&reader, style);
	if (keys & STYLE_FONT)
		read_font(&reader, style);
	if (!reader.error)
		return true;
	g_propagate_error(error, reader.error);
	return false;
}
