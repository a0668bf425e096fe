/* A test card: a labelled tile for every shape, cap, join, fill rule, blit option and blend. */
#include <math.h>

#include "demo.h"

enum {
	ICON_SIDE = 16,
	MAX_POINTS = 1200,
};

static const uint32_t cyan = 0xff4cd7ff, pink = 0xffff5c9a, amber = 0xffffc94a, white = 0xffffffff;

/* A tile's drawing area, which reaches `reach` pixels each way from its centre. */
struct tile {
	struct blitd_canvas *canvas;
	struct blitd_surface *icon;
	double x, y, reach;
};

/* `variant` is what the table of tiles gives: for most shapes, whether they are smooth. */
typedef void painter(const struct tile *tile, int variant);

/* Turns pairs of values from -1 to 1 into pixels. */
static const double *place(const struct tile *tile, double *points, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		points[2 * i] = tile->x + points[2 * i] * tile->reach;
		points[2 * i + 1] = tile->y + points[2 * i + 1] * tile->reach;
	}
	return points;
}

static const struct blitd_paint *pen(struct blitd_paint *paint, const struct tile *tile)
{
	paint->size = sizeof(*paint);
	paint->stroke *= tile->reach;
	return paint;
}

/* Like BLITD_PAINT(), with a stroke that is a fraction of the reach of `tile`. */
#define PEN(...) pen(&(struct blitd_paint){.color = __VA_ARGS__}, tile)

/* Outlines are translucent, so that a pixel that is painted twice stands out. */
#define FILL PEN(cyan, .smooth = smooth)
#define OUTLINE PEN(art_with_alpha(pink, 0.8), .stroke = 0.18, .smooth = smooth)

static void rect(const struct tile *tile, int smooth)
{
	double r = tile->reach;
	blitd_draw_rect(tile->canvas, FILL, tile->x - r * 0.95, tile->y - r * 0.85, r * 1.3, r * 1.2);
	blitd_draw_rect(
		tile->canvas, OUTLINE, tile->x - r * 0.45, tile->y - r * 0.35, r * 1.4, r * 1.2);
}

static void round_rect(const struct tile *tile, int smooth)
{
	double r = tile->reach, x = tile->x, y = tile->y;
	blitd_draw_round_rect(tile->canvas, FILL, x - r, y - r * 0.9, r * 1.4, r * 1.3, r * 0.35);
	blitd_draw_round_rect(
		tile->canvas, OUTLINE, x - r / 2, y - r * 0.4, r * 1.5, r * 1.3, r * 0.45);
}

static void circle(const struct tile *tile, int smooth)
{
	blitd_draw_circle(tile->canvas, FILL, tile->x, tile->y, tile->reach * 0.6);
	blitd_draw_circle(tile->canvas, OUTLINE, tile->x, tile->y, tile->reach);
}

static void ellipse(const struct tile *tile, int smooth)
{
	blitd_draw_ellipse(tile->canvas, FILL, tile->x, tile->y, tile->reach * 0.45, tile->reach);
	blitd_draw_ellipse(tile->canvas, OUTLINE, tile->x, tile->y, tile->reach, tile->reach * 0.55);
}

static void arc(const struct tile *tile, int smooth)
{
	blitd_draw_arc(tile->canvas, OUTLINE, tile->x, tile->y, tile->reach, 0, 270);
	blitd_draw_arc(tile->canvas, PEN(cyan, .stroke = 0.3, .cap = BLITD_CAP_ROUND, .smooth = smooth),
		tile->x, tile->y, tile->reach * 0.68, 90, -120);
	blitd_draw_arc(
		tile->canvas, PEN(amber, .smooth = smooth), tile->x, tile->y, tile->reach * 0.25, 0, 300);
}

static void pie(const struct tile *tile, int smooth)
{
	double r = tile->reach * 0.9, out = tile->reach * 0.15;
	blitd_draw_pie(tile->canvas, FILL, tile->x, tile->y, r, 90, 230);
	blitd_draw_pie(tile->canvas, PEN(amber, .smooth = smooth), tile->x, tile->y, r, 230, 360);
	blitd_draw_pie(tile->canvas, OUTLINE, tile->x + out, tile->y - out, r, 0, 90);
}

static void lines(const struct tile *tile, int smooth)
{
	double ends[9][4];
	for (size_t i = 0; i < LENGTH(ends); i++) {
		ends[i][0] = -1;
		ends[i][1] = ends[i][2] = (double)i / 4 - 1;
		ends[i][3] = 1;
		place(tile, ends[i], 2);
	}
	blitd_draw_lines(tile->canvas, FILL, (const double *)ends, LENGTH(ends));
	blitd_draw_line(tile->canvas, OUTLINE, tile->x - tile->reach * 0.3, tile->y - tile->reach * 0.8,
		tile->x + tile->reach * 0.9, tile->y + tile->reach * 0.2);
}

static void star(const struct tile *tile, const struct blitd_paint *paint)
{
	double points[10];
	for (size_t i = 0; i < 5; i++) {
		points[2 * i] = sin((double)i * 0.8 * M_PI);
		points[2 * i + 1] = 0.1 - cos((double)i * 0.8 * M_PI);
	}
	blitd_draw_polygon(tile->canvas, paint, place(tile, points, 5), 5);
}

static void non_zero(const struct tile *tile, int smooth)
{
	star(tile, PEN(amber, .smooth = smooth));
}

static void even_odd(const struct tile *tile, int smooth)
{
	star(tile, PEN(amber, .smooth = smooth, .even_odd = true));
}

static void outline(const struct tile *tile, int smooth)
{
	star(tile,
		PEN(art_with_alpha(pink, 0.7), .stroke = 0.14, .join = BLITD_JOIN_ROUND, .smooth = smooth));
}

static void triangle(const struct tile *tile, int smooth)
{
	double flat[] = {-1, -0.9, 0, -0.7, -0.9, 0.3}, shaded[] = {0.4, -0.9, 1, 0.9, -0.8, 0.8};
	blitd_draw_triangle(tile->canvas, FILL, place(tile, flat, 3), NULL);
	blitd_draw_triangle(tile->canvas, FILL, place(tile, shaded, 3),
		(uint32_t[]){0xffff2020, 0xff20ff20, 0xff2040ff});
}

/* A wide polyline, hard above and smooth below, with its middle marked. */
static void strokes(const struct tile *tile, enum blitd_cap cap, enum blitd_join join, double rise)
{
	for (int smooth = 0; smooth <= 1; smooth++) {
		double y = smooth - 0.5, points[] = {-0.7, y + rise, 0, y - rise, 0.7, y + rise};
		place(tile, points, 3);
		blitd_draw_polyline(tile->canvas,
			PEN(smooth ? pink : cyan, .stroke = 0.42, .cap = cap, .join = join, .smooth = smooth),
			points, 3);
		blitd_draw_polyline(tile->canvas, PEN(white, .smooth = smooth), points, 3);
	}
}

static void cap(const struct tile *tile, int variant)
{
	strokes(tile, variant, BLITD_JOIN_MITER, 0);
}

static void join(const struct tile *tile, int variant)
{
	strokes(tile, BLITD_CAP_BUTT, variant, 0.32);
}

static void gradient(const struct tile *tile, int as_gauge)
{
	double r = tile->reach, x = tile->x, y = tile->y, slope = as_gauge ? 0 : r;
	const struct blitd_gradient heat = {
		x - r, y - slope, x + r, y + slope, 3, {{0, cyan}, {0.5, amber}, {1, pink}}};
	const struct blitd_paint *paint = PEN(0, .gradient = &heat, .smooth = true,
		.cap = BLITD_CAP_ROUND, .stroke = as_gauge ? 0.24 : 0);
	if (!as_gauge) {
		blitd_draw_round_rect(tile->canvas, paint, x - r, y - r, 2 * r, 2 * r, r / 4);
		return;
	}
	double needle[] = {0.45, -0.5, 0.08, 0.07, -0.08, -0.07};
	blitd_draw_arc(tile->canvas, paint, x, y, r, -130, 130);
	blitd_draw_triangle(tile->canvas, PEN(white, .smooth = true), place(tile, needle, 3), NULL);
	blitd_draw_circle(tile->canvas, PEN(white, .smooth = true), x, y, r * 0.16);
}

static void plot(const struct tile *tile, int variant)
{
	double points[2 * MAX_POINTS];
	for (size_t i = 0; i < MAX_POINTS; i++) {
		points[2 * i] = sin((double)i * 6 * M_PI / MAX_POINTS);
		points[2 * i + 1] = sin((double)i * 8 * M_PI / MAX_POINTS);
	}
	blitd_draw_pixels(tile->canvas, PEN(cyan), place(tile, points, MAX_POINTS), MAX_POINTS);
}

static void bars(const struct tile *tile, int variant)
{
	double r = tile->reach, step = floor(r / 3), rects[4 * 6];
	for (size_t i = 0; i < 6; i++) {
		double *bar = rects + 4 * i, height = round(r * (0.4 + 1.6 * art_noise((uint32_t)i, 7)));
		bar[0] = tile->x + ((double)i - 3) * step;
		bar[1] = tile->y + r - height;
		bar[2] = floor(step * 0.8);
		bar[3] = height;
	}
	blitd_draw_rects(tile->canvas, PEN(amber), rects, 6);
}

/* A lopsided picture of four indices, so that every turn of it looks different. */
static struct blitd_surface *make_icon(struct blitd *blitd)
{
	struct blitd_surface *icon =
		blitd_surface_create(blitd, NULL, ICON_SIDE, ICON_SIDE, BLITD_FORMAT_C2);
	struct blitd_canvas *canvas = blitd_surface_canvas(icon);
	blitd_set_palette(icon, 0, (uint32_t[]){0xff3558c8, amber, 0xff39c98a, white}, 4);
	blitd_draw_circle(canvas, BLITD_PAINT(1, .indexed = true), 4, 4, 3);
	blitd_draw_triangle(
		canvas, BLITD_PAINT(3, .indexed = true), (double[]){11, 4, 17, 16, 5, 16}, NULL);
	blitd_draw_ellipse(canvas, BLITD_PAINT(2, .indexed = true), 4, 16, 11, 5);
	return icon;
}

static const struct blitd_rect corner = {0, 0, 10, 12};

static const struct {
	const char *label;
	struct blitd_blit options; /* with scales relative to the tile */
} blits[] = {
	{"blit", {0}},
	{"crop", {.crop = &corner}},
	{"key", {.keying = BLITD_KEYING_COLOR, .key = 0xff3558c8}},
	{"key index", {.keying = BLITD_KEYING_INDEX, .key = 3}},
	{"opacity", {.transparency = 0.6}},
	{"tint", {.tint = 0xffff80a0}},
	{"mirror x", {.mirror = BLITD_MIRROR_X}},
	{"mirror y", {.mirror = BLITD_MIRROR_Y}},
	{"scale", {.scale_x = 1, .scale_y = 0.5}},
	{"bilinear", {.filter = BLITD_FILTER_BILINEAR}},
	{"angle", {.scale_x = 0.75, .scale_y = 0.75, .angle = 25}},
};

static void blit(const struct tile *tile, struct blitd_blit options)
{
	double zoom = 2 * tile->reach / ICON_SIDE;
	options.size = sizeof(options);
	options.scale_x = options.scale_x > 0 ? options.scale_x * zoom : zoom;
	options.scale_y = options.scale_y > 0 ? options.scale_y * zoom : zoom;
	options.pivot_x = options.pivot_y = ICON_SIDE / 2.0;
	blitd_draw_blit(tile->canvas, tile->icon, tile->x, tile->y, &options);
}

/* A translucent disc on a picture. */
static void blend(const struct tile *tile, int variant)
{
	blit(tile, (struct blitd_blit){0});
	blitd_draw_circle(tile->canvas,
		PEN(art_with_alpha(pink, 0.7), .blend = variant, .smooth = true), tile->x, tile->y,
		tile->reach * 0.8);
}

#define HARD_AND_SMOOTH(label, paint) \
	{label, paint, false}, \
	{ \
		"smooth", paint, true \
	}

static const struct {
	const char *label;
	painter *paint;
	int variant;
} drawings[] = {
	HARD_AND_SMOOTH("rect", rect),
	HARD_AND_SMOOTH("round rect", round_rect),
	HARD_AND_SMOOTH("circle", circle),
	HARD_AND_SMOOTH("ellipse", ellipse),
	HARD_AND_SMOOTH("arc", arc),
	HARD_AND_SMOOTH("pie", pie),
	HARD_AND_SMOOTH("lines", lines),
	HARD_AND_SMOOTH("triangle", triangle),
	HARD_AND_SMOOTH("non zero", non_zero),
	HARD_AND_SMOOTH("even odd", even_odd),
	HARD_AND_SMOOTH("outline", outline),
	{"gradient", gradient, false},
	{"gauge", gradient, true},
	{"butt cap", cap, BLITD_CAP_BUTT},
	{"round cap", cap, BLITD_CAP_ROUND},
	{"square cap", cap, BLITD_CAP_SQUARE},
	{"miter join", join, BLITD_JOIN_MITER},
	{"round join", join, BLITD_JOIN_ROUND},
	{"bevel join", join, BLITD_JOIN_BEVEL},
	{"pixels", plot},
	{"rects", bars},
	{"over", blend, BLITD_BLEND_OVER},
	{"copy", blend, BLITD_BLEND_COPY},
	{"add", blend, BLITD_BLEND_ADD},
	{"subtract", blend, BLITD_BLEND_SUBTRACT},
	{"multiply", blend, BLITD_BLEND_MULTIPLY},
};

enum {
	TILE_COUNT = LENGTH(drawings) + LENGTH(blits),
};

/* The side of the largest square that fits a tile, with so many in a row. */
static double tile_side(const struct stage *stage, int columns)
{
	return fmin((double)stage->width / columns, stage->height / ceil((double)TILE_COUNT / columns));
}

static void build(void *state, const struct stage *stage)
{
	int columns = 1;
	for (int tried = 2; tried <= TILE_COUNT; tried++)
		if (TILE_COUNT % tried == 0 && tile_side(stage, tried) > tile_side(stage, columns))
			columns = tried;
	double side = tile_side(stage, columns), gap = side / 32, cell = fmax(floor(side / 56), 1);
	double width = (double)stage->width / columns,
		   height = (double)stage->height * columns / TILE_COUNT;
	bool labelled = side >= 40;

	struct tile tile = {stage->backdrop, make_icon(stage->blitd), .reach = floor(side * 0.31)};
	blitd_draw_clear(tile.canvas, BLITD_PAINT(0xff0c1020));
	for (size_t i = 0; i < TILE_COUNT; i++) {
		double left = fmod((double)i, columns) * width, top = floor((double)i / columns) * height;
		blitd_draw_round_rect(tile.canvas, BLITD_PAINT(0xff202448, .smooth = true), left + gap,
			top + gap, width - 2 * gap, height - 2 * gap, gap * 2);
		tile.x = round(left + width / 2);
		tile.y = round(top + height / 2 - (labelled ? cell * 3.5 : 0));
		bool is_drawing = i < LENGTH(drawings);
		if (is_drawing)
			drawings[i].paint(&tile, drawings[i].variant);
		else
			blit(&tile, blits[i - LENGTH(drawings)].options);
		if (labelled)
			draw_label(tile.canvas,
				is_drawing ? drawings[i].label : blits[i - LENGTH(drawings)].label, tile.x,
				tile.y + tile.reach + side / 16, cell);
	}
}

const struct demo_scene card_scene = {
	.name = "card",
	.summary = "a test card of every shape, blit and blend",
	.build = build,
};
