/* What the demo's scenes share. To add one, give it a file and a row in main.c. */
#pragma once

#include <blitd.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* A screen surface, already shown, under whatever the scene adds. */
struct stage {
	struct blitd *blitd;
	struct blitd_surface *screen;
	struct blitd_canvas *backdrop;
	int width, height;
	bool endless; /* otherwise the first frame may be the only one */
};

/*
 * Each call is optional, and none commits. `state` is `state_size` bytes that start as zeros.
 * Without `animate` the program sleeps, and whatever moves is the daemon's work.
 */
struct demo_scene {
	const char *name, *summary;
	size_t state_size;
	void (*build)(void *state, const struct stage *stage);
	void (*animate)(void *state, const struct stage *stage, double seconds);
	void (*finished)(void *state, const struct blitd_event *event); /* an animation has */
	void (*report)(const void *state, const struct stage *stage); /* at the end, or now and then */
};

extern const struct demo_scene bubbles_scene, card_scene, cycle_scene, mode7_scene, parallax_scene,
	pixels_scene, sign_scene, solid_scene;

/*
 * Plays `frames` frames, or without end if negative, and leaves the last on screen. Returns NULL,
 * or a line that says what went wrong.
 */
const char *play(struct blitd *blitd, const struct demo_scene *scene, long frames);

/* An object without a name, at x, y in `parent`. */
struct blitd_object *add_object(const struct stage *stage, struct blitd_object *parent,
	enum blitd_kind kind, double x, double y);
struct blitd_object *add_sprite(const struct stage *stage, struct blitd_object *parent,
	struct blitd_surface *surface, double x, double y);

/* A group with a logical size, as large as the screen allows. */
struct blitd_object *add_logical_group(const struct stage *stage, int width, int height);
void set_extent(struct blitd_object *object, double width, double height);

/* A clear ARGB8888 surface, and its canvas. */
struct blitd_surface *art_sheet(
	struct blitd *blitd, int width, int height, struct blitd_canvas **canvas);

/* The colour at x, y, each from -1 to 1 across the picture. */
typedef uint32_t shader(double x, double y, uint32_t tint);

/* A square ARGB8888 surface with a colour for each pixel. */
struct blitd_surface *art_shade(struct blitd *blitd, int side, shader *shade, uint32_t tint);

/* `amount` and `alpha` are held to the range from 0 to 1. */
uint32_t art_mix(uint32_t from, uint32_t to, double amount);
uint32_t art_with_alpha(uint32_t color, double alpha);

/* The colour that lies `turns` of the way round a ring of `count` colours. */
uint32_t art_wheel(const uint32_t *colors, size_t count, double turns);

/* From 0 to 1, scattered, and the same on every run. */
double art_noise(uint32_t item, uint32_t trait);

/* Letters from a to z, centred on `middle`. Each is five cells high. */
void draw_label(
	struct blitd_canvas *canvas, const char *text, double middle, double top, double cell);
