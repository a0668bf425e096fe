/* The draw command and its primitives. */
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "failure.h"
#include "number.h"
#include "property.h"

#define MOST_COORDS 4

/* A primitive's words, once read. */
struct figure {
	struct blitd_canvas *canvas;
	bool onto_itself;
	struct blitd_surface *source;
	double at[MOST_COORDS];
	struct blitd_paint paint;
	struct blitd_blit blit;
	struct blitd_rect crop;
};

struct primitive {
	const char *name;
	bool has_source; /* A surface's name comes before the coordinates. */
	unsigned coords;
	const char *usage;
	bool (*read_keys)(struct figure *figure, struct args *args, GError **error);
	void (*draw)(const struct figure *figure);
};

static bool parse_coord(const char *text, double *coord, GError **error)
{
	int32_t fixed = 0;
	bool parsed = number_parse_fixed(text, UNIT_COORD, &fixed, error);
	*coord = fixed / UNIT_COORD;
	return parsed;
}

/* A primitive's keys are spelled like the properties of the same name. */
static bool read_key(struct args *args, enum blitd_property property, const char *fallback,
	struct blitd_value *value, GError **error)
{
	const char *text = args_value(args, blitd_property_info(property)->key, fallback);
	return property_parse(property, text, value, error);
}

static bool read_paint_with(struct figure *figure, struct args *args, const char *default_color,
	const char *default_blend, GError **error)
{
	struct blitd_value color;
	struct blitd_value blend;
	if (!read_key(args, BLITD_PROPERTY_COLOR, default_color, &color, error) ||
		!read_key(args, BLITD_PROPERTY_BLEND, default_blend, &blend, error))
		return false;
	figure->paint = *BLITD_PAINT((uint32_t)color.words[0], .blend = blend.words[0]);
	return true;
}

static bool read_paint(struct figure *figure, struct args *args, GError **error)
{
	return read_paint_with(figure, args, "#fff", "over", error);
}

static bool read_clear(struct figure *figure, struct args *args, GError **error)
{
	return read_paint_with(figure, args, "#0000", "copy", error);
}

static bool read_closed_shape(struct figure *figure, struct args *args, GError **error)
{
	return read_paint(figure, args, error) &&
		parse_coord(args_value(args, "stroke", "0"), &figure->paint.stroke, error);
}

static bool read_blit(struct figure *figure, struct args *args, GError **error)
{
	struct blitd_value blend;
	struct blitd_value opacity;
	if (!read_key(
			args, BLITD_PROPERTY_BLEND, figure->onto_itself ? "copy" : "over", &blend, error) ||
		!read_key(args, BLITD_PROPERTY_OPACITY, "1", &opacity, error))
		return false;
	double transparency = 1 - opacity.words[0] / UNIT_NUMBER;
	if (transparency < 0 || transparency > 1)
		return fail(error, STATUS_REFUSED, "opacity is out of range; keep it from 0 to 1");
	figure->blit = *BLITD_BLIT(.blend = blend.words[0], .transparency = transparency);

	const char *text = args_value(args, "crop", "");
	if (!*text)
		return true;
	struct blitd_value crop;
	if (!property_parse(BLITD_PROPERTY_CROP, text, &crop, error))
		return false;
	figure->crop = (struct blitd_rect){crop.words[0], crop.words[1], crop.words[2], crop.words[3]};
	figure->blit.crop = &figure->crop;
	return true;
}

static void draw_clear(const struct figure *f)
{
	blitd_draw_clear(f->canvas, &f->paint);
}

static void draw_pixel(const struct figure *f)
{
	blitd_draw_pixel(f->canvas, &f->paint, f->at[0], f->at[1]);
}

static void draw_hline(const struct figure *f)
{
	blitd_draw_hline(f->canvas, &f->paint, f->at[0], f->at[1], f->at[2]);
}

static void draw_vline(const struct figure *f)
{
	blitd_draw_vline(f->canvas, &f->paint, f->at[0], f->at[1], f->at[2]);
}

static void draw_line(const struct figure *f)
{
	blitd_draw_line(f->canvas, &f->paint, f->at[0], f->at[1], f->at[2], f->at[3]);
}

static void draw_rect(const struct figure *f)
{
	blitd_draw_rect(f->canvas, &f->paint, f->at[0], f->at[1], f->at[2], f->at[3]);
}

static void draw_blit(const struct figure *f)
{
	blitd_draw_blit(f->canvas, f->source, f->at[0], f->at[1], &f->blit);
}

static void draw_clip(const struct figure *f)
{
	blitd_draw_clip(f->canvas, f->at[0], f->at[1], f->at[2], f->at[3]);
}

static void draw_unclip(const struct figure *f)
{
	blitd_draw_unclip(f->canvas);
}

static const struct primitive primitives[] = {
	{"clear", false, 0, " [color=transparent] [blend=copy]", read_clear, draw_clear},
	{"pixel", false, 2, " X Y [color=white] [blend=over]", read_paint, draw_pixel},
	{"hline", false, 3, " X Y LENGTH [color=white] [blend=over]", read_paint, draw_hline},
	{"vline", false, 3, " X Y LENGTH [color=white] [blend=over]", read_paint, draw_vline},
	{"line", false, 4, " X0 Y0 X1 Y1 [color=white] [blend=over]", read_paint, draw_line},
	{"rect", false, 4, " X Y W H [color=white] [blend=over] [stroke=WIDTH]", read_closed_shape,
		draw_rect},
	{"blit", true, 2, " SURFACE X Y [crop=X,Y,W,H] [blend=over] [opacity=1]", read_blit, draw_blit},
	{"clip", false, 4, " X Y W H", NULL, draw_clip},
	{"unclip", false, 0, "", NULL, draw_unclip},
};

static const struct primitive *find_primitive(const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++) {
		if (strcmp(name, primitives[i].name) == 0)
			return &primitives[i];
	}
	GPtrArray *choices = g_ptr_array_new();
	for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++)
		choices_add(choices, primitives[i].name);
	fail_unknown(error, "primitive", name, choices);
	return NULL;
}

bool command_draw(struct session *session, struct args *args, GError **error)
{
	const char *target = args_next(args);
	const struct primitive *primitive = find_primitive(args_next(args), error);
	if (!primitive)
		return false;
	if (!args_has(args, primitive->has_source + primitive->coords))
		return fail(error, STATUS_USAGE, "too few arguments; usage: draw SURFACE %s%s",
			primitive->name, primitive->usage);

	struct figure figure = {.canvas = blitd_surface_canvas(session_surface(session, target))};
	if (primitive->has_source) {
		const char *source = args_next(args);
		figure.source = session_surface(session, source);
		figure.onto_itself = strcmp(source, target) == 0;
	}
	for (unsigned i = 0; i < primitive->coords; i++) {
		if (!parse_coord(args_next(args), &figure.at[i], error))
			return false;
	}
	if (primitive->read_keys && !primitive->read_keys(&figure, args, error))
		return false;
	if (!args_check(args, error))
		return false;
	primitive->draw(&figure);
	return true;
}

void draw_print_help(void)
{
	puts("\nPrimitives:");
	for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++)
		printf("  %s%s\n", primitives[i].name, primitives[i].usage);
}
