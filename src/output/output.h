/* Keeps one scanout showing a picture: repaints what is damaged, and flips at the display's pace.
 */
#pragma once

#include "output/pacer.h"
#include "output/scanout.h"
#include "raster/raster.h"

struct output;

enum output_redraw {
	OUTPUT_REDRAW_PARTIAL,
	OUTPUT_REDRAW_FULL, /* any damage repaints everything */
};

struct output_listener {
	/* Writes every pixel in the clip of an XRGB8888 canvas. Their top bytes do not matter. */
	void (*paint)(void *data, const struct canvas *canvas);
	/* `sequence` counts refreshes, those that were not reported too. */
	void (*refreshed)(void *data, uint64_t sequence, int64_t time);
};

struct output_counters {
	uint64_t flips, pixels_composed, missed_frames;
	int64_t compose_time; /* of the last frame */
};

/* Starts at 0, 0 with everything damaged. Returns NULL when out of memory. */
struct output *output_create(struct loop *loop, struct scanout *scanout, enum output_redraw redraw,
	const struct output_listener *listener, void *data);
void output_destroy(struct output *output);

/* Chooses the point of the picture that lies at the output's top left. */
void output_move(struct output *output, int32_t x, int32_t y);

/* Each takes effect with the next frame, and damages everything if it changes what is shown. */
void output_set_dither(struct output *output, bool dither);
void output_set_palette(struct output *output, const struct color_table *palette);

/* `area` is in the picture's coordinates, and may be anywhere. */
void output_damage(struct output *output, struct rect area);

/* Gives a rising number to the picture as it is now, with all of its damage reported. */
void output_stamp(struct output *output, uint64_t stamp);
/* The last stamp of which nothing remains to be shown. */
uint64_t output_shown(const struct output *output);

/*
 * Makes a frame if there is damage and the display is ready for one, or sees that the loop wakes
 * when it is. Call it before each turn. While `followed`, refreshes are reported without flips too.
 */
void output_update(struct output *output, bool followed);

/* Reports one refresh, now. For the manual clock, under which nothing should be `followed`. */
void output_step(struct output *output);

/* What the back end said of the scanout. */
void output_flipped(struct output *output, int64_t time, bool vblank);
void output_set_paused(struct output *output, bool paused);

bool output_paused(const struct output *output);
bool output_flipping(const struct output *output);
const struct pacer *output_pacer(const struct output *output);

/* The buffer last flipped, with the palette that it was painted for. */
const struct image *output_front(const struct output *output);

struct output_counters output_counters(const struct output *output);
/* Flips in the last second. */
uint32_t output_fps(const struct output *output);
