/*
 * Moth: catch the fireflies and dodge the bats, with the arrow keys or a gamepad. Escape quits.
 *
 *     cc moth.c $(pkg-config --cflags --libs blitd) -lm -o moth
 */
#include <blitd.h>
#include <err.h>
#include <linux/input-event-codes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	WIDTH = 320,
	HEIGHT = 240,
	FLIERS = 9,
	BATS = 4
};

/* Two frames each, side by side. */
static const char *const moth_art[] = {
	".www......o.............",
	"wwowww...o............o.",
	"wwwowww.o............o..",
	".wwwwwwyy..........wyy..",
	"..yyyyyyky....yyyyyyyky.",
	".yyyyyyyy....ywwwwwwyy..",
	"....o.o.....wwwowww.....",
	"............wwoww.......",
};
static const char *const bat_art[] = {
	"p..........p............",
	"pp..p..p..pp....p..p....",
	"ppp.pppp.ppp....pppp....",
	"pppprpprpppp..pprpprpp..",
	".pppppppppp..pppppppppp.",
	".p..pwwp..p.ppp.pwwp.ppp",
	".....pp.....pp...pp...pp",
	"............p..........p",
};
static const char *const firefly_art[] = {
	"................hhhh....",
	".....hh........hhhhhh...",
	"....hggh......hhhgghhh..",
	"...hgwwgh.....hhgwwghh..",
	"...hgwwgh.....hhgwwghh..",
	"....hggh......hhhgghhh..",
	".....hh........hhhhhh...",
	"................hhhh....",
};

struct flier {
	struct blitd_object *sprite;
	double x, y;
};

static struct blitd *blitd;
static struct blitd_object *game, *night, *label, *banner;
static struct flier moth, fliers[FLIERS]; /* the bats come first */
static double steer_x, steer_y;
static int score;
static bool playing;

static struct blitd_object *add(struct blitd_object *parent, const char *name, enum blitd_kind kind)
{
	struct blitd_object *object = blitd_object_create(blitd, name, kind);
	blitd_set_object(object, BLITD_PROPERTY_PARENT, parent);
	return object;
}

/* A sprite that the daemon keeps flapping. */
static struct blitd_object *add_sprite(const char *name, const char *const art[8])
{
	static const char inks[] = "wyokprgh";
	static const uint32_t colors[] = {0xfffff6e0, 0xffe8b878, 0xffd07848, 0xff201020, 0xffa060e0,
		0xffff3050, 0xffd8ff50, 0x50d8ff50};
	struct blitd_surface *sheet = blitd_surface_create(blitd, NULL, 24, 8, BLITD_FORMAT_ARGB8888);
	for (int y = 0; y < 8; y++)
		for (int x = 0; x < 24; x++)
			if (art[y][x] != '.')
				blitd_draw_pixel(blitd_surface_canvas(sheet),
					BLITD_PAINT(colors[strchr(inks, art[y][x]) - inks]), x, y);

	struct blitd_object *sprite = add(game, name, BLITD_KIND_SPRITE);
	blitd_set_surface(sprite, BLITD_PROPERTY_SURFACE, sheet);
	blitd_set_size(sprite, BLITD_PROPERTY_FRAME_SIZE, 12, 8);
	blitd_set_number(sprite, BLITD_PROPERTY_SCALE, 2);
	blitd_set_point(sprite, BLITD_PROPERTY_ANCHOR, 0.5, 0.5);
	blitd_animate_int(sprite, BLITD_PROPERTY_FRAME, 2,
		BLITD_ANIMATION(.duration = BLITD_SECONDS(0.3), .passes = BLITD_FOREVER));
	return sprite;
}

/* A picture that repeats, and moves `ratio` times as fast as the camera. */
static struct blitd_canvas *add_layer(struct blitd_object *plane, double ratio)
{
	struct blitd_surface *picture =
		blitd_surface_create(blitd, NULL, WIDTH, HEIGHT, BLITD_FORMAT_ARGB8888);
	struct blitd_object *layer = add(plane, NULL, BLITD_KIND_LAYER);
	blitd_set_surface(layer, BLITD_PROPERTY_SURFACE, picture);
	blitd_set_number(layer, BLITD_PROPERTY_RATIO_X, ratio);
	blitd_set_int(layer, BLITD_PROPERTY_WRAP, BLITD_WRAP_X);
	return blitd_surface_canvas(picture);
}

static void add_scenery(void)
{
	struct blitd_object *plane = add(game, NULL, BLITD_KIND_SCROLL);
	struct blitd_canvas *sky = add_layer(plane, 0);
	struct blitd_gradient dusk = {
		0, 0, 0, 190, 3, {{0, 0xff0a0c30}, {0.65, 0xff3c2468}, {1, 0xffe07868}}};
	blitd_draw_clear(sky, BLITD_PAINT(0, .gradient = &dusk));
	for (int i = 0; i < 70; i++)
		blitd_draw_pixel(sky, BLITD_PAINT(0xa0ffffff), drand48() * WIDTH, drand48() * 130);
	for (int radius = 36; radius >= 18; radius -= 6)
		blitd_draw_circle(sky, BLITD_PAINT(radius > 18 ? 0x14fff0d0 : 0xfffff0d0), 255, 52, radius);

	static const uint32_t shades[] = {0xff58346c, 0xff2c2050, 0xff100e28};
	for (int i = 0; i < 3; i++) {
		struct blitd_canvas *hills = add_layer(plane, 0.2 + 0.4 * i);
		const struct blitd_paint *paint = BLITD_PAINT(shades[i]);
		for (int x = 0; x < WIDTH; x++) {
			double turn = x * 2 * M_PI / WIDTH, tall = (14 + x % 13) * i;
			double y = 172 + 27 * i + (12 - 4 * i) * (sin(2 * turn + i) + sin(5 * turn) / 2);
			blitd_draw_vline(hills, paint, x, y, HEIGHT);
			if (x % (29 + 16 * i) == 20)
				blitd_draw_triangle(hills, paint,
					(double[]){x, y - tall, x + tall / 4, y + 4, x - tall / 4, y + 4}, NULL);
		}
	}
	/* After five widths every layer is back where it began. */
	blitd_animate_length(plane, BLITD_PROPERTY_CAMERA_X, 0, 5 * WIDTH,
		BLITD_ANIMATION(.duration = BLITD_SECONDS(25), .passes = BLITD_FOREVER));
}

static struct blitd_object *add_text(const char *name, double y, double size)
{
	struct blitd_object *text = add(game, name, BLITD_KIND_TEXT);
	blitd_move(text, 0, y);
	blitd_set_length(text, BLITD_PROPERTY_WIDTH, 1, 0);
	blitd_set_int(text, BLITD_PROPERTY_ALIGN, BLITD_ALIGN_CENTER);
	blitd_set_string(text, BLITD_PROPERTY_FONT, "Sans Bold");
	blitd_set_number(text, BLITD_PROPERTY_FONT_SIZE, size);
	blitd_set_int(text, BLITD_PROPERTY_SHADOW, 1);
	return text;
}

/* 0 is black, 1 is the picture as it is, and 2 is white. */
static void fade(double from, double to)
{
	for (int channel = BLITD_PROPERTY_RED; channel <= BLITD_PROPERTY_BLUE; channel++) {
		blitd_set_number(night, channel, from);
		blitd_animate_number(night, channel, to, BLITD_ANIMATION(.duration = BLITD_SECONDS(0.6)));
	}
}

static void set_score(int value)
{
	char text[16];
	snprintf(text, sizeof(text), "%d", score = value);
	blitd_set_string(label, BLITD_PROPERTY_TEXT, text);
}

static void send_in(struct flier *flier)
{
	flier->x = WIDTH + 12 + drand48() * WIDTH;
	flier->y = 25 + drand48() * 170;
}

static void start(void)
{
	playing = true;
	moth.x = 60;
	moth.y = 110;
	for (int i = 0; i < FLIERS; i++)
		send_in(&fliers[i]);
	set_score(0);
	blitd_set_string(banner, BLITD_PROPERTY_TEXT, "");
	fade(0, 1);
}

static void advance(double seconds)
{
	moth.x = fmin(fmax(moth.x + steer_x * 130 * seconds, 12), WIDTH - 12);
	moth.y = fmin(fmax(moth.y + steer_y * 130 * seconds, 8), HEIGHT - 30);
	blitd_move(moth.sprite, moth.x, moth.y);
	for (int i = 0; i < FLIERS; i++) {
		struct flier *flier = &fliers[i];
		flier->x -= (i < BATS ? 90 + 4 * score : 60) * seconds;
		double y = flier->y + 12 * sin(flier->x / 25);
		bool touched = hypot(flier->x - moth.x, y - moth.y) < 14;
		if (touched && i < BATS) {
			playing = false;
			blitd_set_string(banner, BLITD_PROPERTY_TEXT, "Caught!\nSpace or A to fly again");
			fade(2, 0.5);
		} else if (touched || flier->x < -12) {
			set_score(score + touched);
			send_in(flier);
		}
		blitd_move(flier->sprite, flier->x, y);
	}
}

static void steer(const struct blitd_input_event *input)
{
	static bool held[KEY_CNT];
	if (input->action == BLITD_ACTION_AXIS) {
		if (input->code == ABS_X || input->code == ABS_HAT0X)
			steer_x = input->value / 65536.0;
		if (input->code == ABS_Y || input->code == ABS_HAT0Y)
			steer_y = input->value / 65536.0;
		return;
	}
	if (input->action != BLITD_ACTION_KEY && input->action != BLITD_ACTION_BUTTON)
		return;
	held[input->code] = input->value;
	steer_x = held[KEY_RIGHT] + held[BTN_DPAD_RIGHT] - held[KEY_LEFT] - held[BTN_DPAD_LEFT];
	steer_y = held[KEY_DOWN] + held[BTN_DPAD_DOWN] - held[KEY_UP] - held[BTN_DPAD_UP];
	if (held[KEY_ESC])
		exit(0);
	if (!playing && (held[KEY_SPACE] || held[BTN_SOUTH]))
		start();
}

int main(void)
{
	char error[BLITD_ERROR_SIZE];
	blitd = blitd_connect(NULL, error, sizeof(error));
	if (!blitd)
		errx(1, "%s", error);

	/* The game is 320x240 on any screen. Each object lies over those made before it. */
	game = add(NULL, "game", BLITD_KIND_GROUP);
	blitd_set_size(game, BLITD_PROPERTY_LOGICAL_SIZE, WIDTH, HEIGHT);
	blitd_set_int(game, BLITD_PROPERTY_INPUT, BLITD_INPUT_KEYS);
	add_scenery();
	for (int i = 0; i < FLIERS; i++) {
		fliers[i].sprite = add_sprite(NULL, i < BATS ? bat_art : firefly_art);
		blitd_move(fliers[i].sprite, -WIDTH, 0);
	}
	moth.sprite = add_sprite("game.moth", moth_art);
	blitd_move(moth.sprite, WIDTH / 2.0, 60);
	night = add(game, "game.night", BLITD_KIND_FADE);
	label = add_text("game.score", 4, 16);
	banner = add_text("game.banner", 90, 18);
	blitd_set_string(banner, BLITD_PROPERTY_TEXT, "MOTH\nSpace or A to fly");
	fade(0, 1);
	blitd_frames(blitd, 1, NULL);
	blitd_commit(blitd, 0);

	for (int64_t last = 0;;) {
		const struct blitd_event *event = blitd_next_event(blitd, -1);
		if (!event)
			continue;
		if (event->failure)
			errx(1, "%s", event->failure->message);
		if (event->type == BLITD_EVENT_INPUT)
			steer(event->input);
		if (event->type == BLITD_EVENT_FRAME) {
			if (playing)
				advance(fmin((double)(event->time - last) / 1e9, 0.1));
			last = event->time;
			blitd_commit(blitd, 0);
		}
	}
}
