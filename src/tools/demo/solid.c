/* A turning ring, twice: lit once for each face by Lambert's law, and once for each corner. */
#include <math.h>
#include <stdlib.h>

#include "demo.h"

enum {
	AROUND = 24,
	ACROSS = 12,
	FACE_COUNT = AROUND * ACROSS,
};

/* x is to the right, y down and z towards the eye. */
struct vector {
	double x, y, z;
};

struct corner {
	double x, y, z; /* x and y in pixels */
	uint32_t color;
};

struct face {
	struct corner middle, corners[4];
};

struct solid {
	struct blitd_canvas *flat, *shaded;
	int side;
	struct face faces[FACE_COUNT];
};

static struct vector turn(struct vector v, double seconds)
{
	double pitch = 0.95 + seconds * 0.7, roll = -0.5 + seconds * 0.4;
	double y = v.y * cos(pitch) - v.z * sin(pitch), z = v.y * sin(pitch) + v.z * cos(pitch);
	return (struct vector){v.x * cos(roll) - y * sin(roll), v.x * sin(roll) + y * cos(roll), z};
}

static uint32_t light(struct vector normal)
{
	double lambert = -0.45 * normal.x - 0.6 * normal.y + 0.66 * normal.z;
	uint32_t lit = art_mix(0xff2c1648, 0xffff7a45, lambert * 1.15);
	return art_mix(lit, 0xfffff0c0, (lambert - 0.7) * 2.6);
}

/* The point of the ring that lies so many faces around it and across it. */
static struct corner corner_at(int side, double around, double across, double seconds)
{
	double u = around * 2 * M_PI / AROUND, v = across * 2 * M_PI / ACROSS;
	struct vector normal = {cos(u) * cos(v), sin(u) * cos(v), sin(v)};
	struct vector at = {
		0.65 * cos(u) + 0.29 * normal.x, 0.65 * sin(u) + 0.29 * normal.y, 0.29 * normal.z};
	at = turn(at, seconds);
	double half = side / 2.0, zoom = half * 4 / (4 - at.z);
	return (struct corner){
		half + at.x * zoom, half + at.y * zoom, at.z, light(turn(normal, seconds))};
}

static int farthest_first(const void *a, const void *b)
{
	double first = ((const struct face *)a)->middle.z, second = ((const struct face *)b)->middle.z;
	return (first > second) - (first < second);
}

/* The half of a face that has its first corner, and `second` and the next. */
static void draw_half(const struct solid *solid, const struct face *face, int second)
{
	const struct corner *a = face->corners, *b = a + second, *c = b + 1;
	if ((b->x - a->x) * (c->y - a->y) <= (b->y - a->y) * (c->x - a->x))
		return; /* it faces away */
	const double points[] = {a->x, a->y, b->x, b->y, c->x, c->y};
	blitd_draw_triangle(solid->flat, BLITD_PAINT(face->middle.color), points, NULL);
	blitd_draw_triangle(
		solid->shaded, BLITD_PAINT(0), points, (uint32_t[]){a->color, b->color, c->color});
}

/* A clear surface, shown about x, y with a label under it. */
static struct blitd_canvas *add_view(
	const struct stage *stage, int side, double x, double y, const char *label)
{
	struct blitd_surface *surface =
		blitd_surface_create(stage->blitd, NULL, side, side, BLITD_FORMAT_ARGB8888);
	struct blitd_object *sprite = blitd_object_create(stage->blitd, NULL, BLITD_KIND_SPRITE);
	blitd_set_surface(sprite, BLITD_PROPERTY_SURFACE, surface);
	blitd_move(sprite, round(x - side * 0.5), round(y - side * 0.54));
	draw_label(stage->backdrop, label, x, y + side * 0.48, ceil(side / 120.0));
	return blitd_surface_canvas(surface);
}

static void build(void *state, const struct stage *stage)
{
	const struct blitd_gradient dusk = {
		0, 0, 0, stage->height, 2, {{0, 0xff080c22}, {1, 0xff1c4468}}};
	blitd_draw_clear(stage->backdrop, BLITD_PAINT(0, .gradient = &dusk));

	struct solid *solid = state;
	bool wide = stage->width >= stage->height;
	double width = stage->width / (wide ? 2.0 : 1), height = stage->height / (wide ? 1 : 2.0);
	solid->side = (int)ceil(fmin(width, height) * 0.86);
	solid->flat = add_view(stage, solid->side, width / 2, height / 2, "lambert");
	solid->shaded = add_view(
		stage, solid->side, stage->width - width / 2, stage->height - height / 2, "gouraud");
}

static void animate(void *state, const struct stage *stage, double seconds)
{
	struct solid *solid = state;
	struct face *face = solid->faces;
	for (int u = 0; u < AROUND; u++) {
		for (int v = 0; v < ACROSS; v++, face++) {
			face->middle = corner_at(solid->side, u + 0.5, v + 0.5, seconds);
			for (int i = 0; i < 4; i++)
				face->corners[i] = corner_at(solid->side, (u + (i == 1 || i == 2)) % AROUND,
					(v + (i >= 2)) % ACROSS, seconds);
		}
	}
	qsort(solid->faces, FACE_COUNT, sizeof(*face), farthest_first);

	const struct blitd_paint *erase = BLITD_PAINT(0, .blend = BLITD_BLEND_COPY);
	blitd_draw_clear(solid->flat, erase);
	blitd_draw_clear(solid->shaded, erase);
	for (size_t i = 0; i < FACE_COUNT; i++) {
		draw_half(solid, &solid->faces[i], 1);
		draw_half(solid, &solid->faces[i], 2);
	}
}

const struct demo_scene solid_scene = {
	.name = "solid",
	.summary = "a turning solid, Lambert-lit beside Gouraud-shaded",
	.state_size = sizeof(struct solid),
	.build = build,
	.animate = animate,
};
