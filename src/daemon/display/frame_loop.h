/* Joins the scene to the outputs, and both to the server. */
#pragma once

#include "daemon/display/options.h"

struct displays;
struct frame_loop;

/*
 * Takes the socket and then the display, so that a second daemon never disturbs the first. On
 * failure logs one line with the cause and the fix, and returns NULL. `options` must outlive it.
 */
struct frame_loop *frame_loop_create(struct loop *loop, const struct options *options);
/* For a `successor`, the picture and the console stay as they are. Accepts NULL. */
void frame_loop_destroy(struct frame_loop *frames, bool successor);

const struct displays *frame_loop_displays(const struct frame_loop *frames);

/* Follows what can change of the options, or refuses. It borrows their strings until the next. */
bool frame_loop_reconfigure(
	struct frame_loop *frames, const struct options *options, struct fault *fault);

/* Paints and flips what is damaged, sleeps until there is work, and serves the clients. */
void frame_loop_iterate(struct frame_loop *frames);
