/*
 * Two kinds of damage are kept apart. The display is told what `changed` since the last flip. But
 * the back buffer last held the frame before that one, so what must be painted is all that has
 * gone `stale` in it since then.
 */
#include "output/output.h"

#include <stdlib.h>
#include <string.h>

#include "output/present.h"
#include "output/tiles.h"
#include "pixel/color_map.h"

/* A call to the painter costs about as much as this many pixels. */
#define PAINT_SLACK 1024
/* More than any display flips in a second. */
#define RECENT_FLIPS 1024

struct output {
	struct loop *loop;
	struct scanout *scanout;
	const struct output_listener *listener;
	struct painter painter;
	enum output_redraw redraw;
	struct color_table palette; /* for the next frame */
	struct color_map *map; /* of `palette`; NULL until a frame needs it */
	struct color_table buffer_palettes[2];

	struct tiles changed;
	struct tiles stale[2];
	struct rect *rects; /* room for one a tile */
	int front;
	bool flipping, paused;
	struct {
		uint64_t latest, flipped, shown;
	} stamp;

	struct pacer pacer;
	struct loop_timer flip_timer, refresh_timer;

	struct output_counters counters;
	int64_t flip_times[RECENT_FLIPS];
};

static void report_refresh(struct output *output)
{
	output->listener->refreshed(
		output->painter.data, output->pacer.sequence, output->pacer.refresh_time);
}

static void refresh_timer_expired(struct loop_timer *timer)
{
	struct output *output = CONTAINER_OF(timer, struct output, refresh_timer);
	if (pacer_catch_up(&output->pacer, loop_now(output->loop)))
		report_refresh(output);
}

static void flip_timer_expired(struct loop_timer *timer)
{
	/* Waking is enough: output_update() follows, once this turn's requests are in the picture. */
}

static void damage_all(struct output *output)
{
	tiles_mark(&output->changed, output->changed.bounds);
}

static bool allocate_damage(struct output *output)
{
	const struct image *buffer = &output->scanout->buffers[0];
	if (!tiles_init(&output->changed, buffer->width, buffer->height))
		return false;
	for (int i = 0; i < output->scanout->buffer_count; i++)
		if (!tiles_init(&output->stale[i], buffer->width, buffer->height))
			return false;
	output->rects = calloc(output->changed.count, sizeof(*output->rects));
	return output->rects;
}

static bool is_indexed(const struct output *output)
{
	return format_indexed(output->scanout->buffers[0].format);
}

static void attach_palette(struct output *output, int buffer)
{
	if (!is_indexed(output))
		return;
	output->buffer_palettes[buffer] = output->palette;
	output->scanout->buffers[buffer].palette = &output->buffer_palettes[buffer];
}

struct output *output_create(struct loop *loop, struct scanout *scanout, enum output_redraw redraw,
	const struct output_listener *listener, void *data)
{
	struct output *output = malloc(sizeof(*output));
	if (!output)
		return NULL;
	*output = (struct output){
		.loop = loop,
		.scanout = scanout,
		.listener = listener,
		.painter = {.paint = listener->paint, .data = data},
		.redraw = redraw,
		.front = scanout->buffer_count - 1,
		.flip_timer.expired = flip_timer_expired,
		.refresh_timer.expired = refresh_timer_expired,
	};
	if (!allocate_damage(output)) {
		output_destroy(output);
		return NULL;
	}
	color_table_init(&output->palette, LENGTH(output->palette.colors));
	attach_palette(output, output->front);
	pacer_init(&output->pacer, scanout->refresh, loop_now(loop));
	damage_all(output);
	return output;
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	loop_timer_stop(&output->flip_timer);
	loop_timer_stop(&output->refresh_timer);
	tiles_finish(&output->changed);
	for (size_t i = 0; i < LENGTH(output->stale); i++)
		tiles_finish(&output->stale[i]);
	free(output->rects);
	color_map_destroy(output->map);
	free(output);
}

void output_move(struct output *output, int32_t x, int32_t y)
{
	if (x == output->painter.x && y == output->painter.y)
		return;
	output->painter.x = x;
	output->painter.y = y;
	damage_all(output);
}

void output_set_dither(struct output *output, bool dither)
{
	if (dither == output->painter.options.dither || output->scanout->buffers[0].format->bits > 16)
		return;
	output->painter.options.dither = dither;
	damage_all(output);
}

void output_set_palette(struct output *output, const struct color_table *palette)
{
	if (!is_indexed(output) ||
		memcmp(palette->colors, output->palette.colors, sizeof(palette->colors)) == 0)
		return;
	/* Any pixel may now have another nearest entry. */
	output->palette = *palette;
	color_map_destroy(output->map);
	output->map = NULL;
	damage_all(output);
}

void output_damage(struct output *output, struct rect area)
{
	tiles_mark(&output->changed, rect_move(area, -output->painter.x, -output->painter.y));
}

void output_stamp(struct output *output, uint64_t stamp)
{
	output->stamp.latest = stamp;
	if (output->changed.any)
		return;
	output->stamp.flipped = stamp;
	if (!output->flipping)
		output->stamp.shown = stamp;
}

uint64_t output_shown(const struct output *output)
{
	return output->stamp.shown;
}

static void repaint(struct output *output, int back)
{
	for (int i = 0; i < output->scanout->buffer_count; i++)
		tiles_merge(&output->stale[i], &output->changed);

	/* Once most tiles are dirty, whole rows cost less than the many short ones that they replace.
	 */
	struct tiles *stale = &output->stale[back];
	int32_t slack = tiles_dirty_count(stale) > stale->count * 3 / 4 ? INT32_MAX : PAINT_SLACK;
	size_t count = tiles_gather(stale, slack, output->rects);
	for (size_t i = 0; i < count; i++) {
		present_direct(&output->painter, &output->scanout->buffers[back], output->rects[i]);
		output->counters.pixels_composed += (uint64_t)rect_area(output->rects[i]);
	}
	tiles_clear(stale);
}

/* However many commits change the palette between two frames, only the last costs a map. */
static bool prepare_map(struct output *output)
{
	if (!is_indexed(output))
		return true;
	if (!output->map)
		output->map = color_map_create(&output->palette);
	output->painter.options.map = output->map;
	return output->map;
}

static void make_frame(struct output *output, int64_t now)
{
	struct scanout *scanout = output->scanout;
	int back = (output->front + 1) % scanout->buffer_count;
	pacer_start_frame(&output->pacer, now);
	if (!prepare_map(output)) {
		pacer_hold(&output->pacer);
		return;
	}
	if (output->redraw == OUTPUT_REDRAW_FULL)
		damage_all(output);
	attach_palette(output, back);
	repaint(output, back);

	size_t count = output->changed.all ? 0 : tiles_gather(&output->changed, 0, output->rects);
	if (scanout->impl->flip(scanout, back, output->rects, count) != SCANOUT_QUEUED) {
		pacer_hold(&output->pacer);
		return;
	}
	tiles_clear(&output->changed);
	output->front = back;
	output->flipping = true;
	output->counters.compose_time = loop_update_now(output->loop) - now;
	output->stamp.flipped = output->stamp.latest;
	output->flip_times[output->counters.flips++ % RECENT_FLIPS] = now;
}

static bool idle(const struct output *output)
{
	return !output->paused && !output->flipping;
}

void output_update(struct output *output, bool followed)
{
	if (idle(output) && output->changed.any) {
		int64_t now = loop_update_now(output->loop);
		if (now >= output->pacer.flip_due)
			make_frame(output, now);
	}
	output->pacer.just_flipped = false;

	if (idle(output) && output->changed.any)
		loop_timer_start(output->loop, &output->flip_timer, output->pacer.flip_due);
	else
		loop_timer_stop(&output->flip_timer);

	/* A flip in flight reports its own refresh. */
	if (!idle(output) || !followed)
		loop_timer_stop(&output->refresh_timer);
	else if (!loop_timer_running(&output->refresh_timer))
		loop_timer_start(output->loop, &output->refresh_timer,
			pacer_next_refresh(&output->pacer, loop_now(output->loop)));
}

void output_step(struct output *output)
{
	output->pacer.sequence++;
	output->pacer.refresh_time = loop_now(output->loop);
	report_refresh(output);
}

void output_flipped(struct output *output, int64_t time, bool vblank)
{
	output->flipping = false;
	output->stamp.shown = output->stamp.flipped;
	if (!vblank)
		pacer_hold(&output->pacer);
	if (vblank ? pacer_vblank(&output->pacer, time)
			   : pacer_catch_up(&output->pacer, loop_now(output->loop)))
		report_refresh(output);
}

void output_set_paused(struct output *output, bool paused)
{
	output->paused = paused;
	output->flipping = false;
	damage_all(output);
}

bool output_paused(const struct output *output)
{
	return output->paused;
}

bool output_flipping(const struct output *output)
{
	return output->flipping;
}

const struct pacer *output_pacer(const struct output *output)
{
	return &output->pacer;
}

const struct image *output_front(const struct output *output)
{
	return &output->scanout->buffers[output->front];
}

struct output_counters output_counters(const struct output *output)
{
	struct output_counters counters = output->counters;
	counters.missed_frames = output->pacer.missed;
	return counters;
}

uint32_t output_fps(const struct output *output)
{
	int64_t since = loop_now(output->loop) - SECOND;
	uint32_t flips = 0;
	for (size_t i = 0; i < MIN(output->counters.flips, RECENT_FLIPS); i++)
		flips += output->flip_times[i] > since;
	return flips;
}
