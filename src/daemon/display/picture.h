/* What a display shows, upright and at its logical size, for screenshots and viewers. */
#pragma once

#include "daemon/display/displays.h"
#include "daemon/server/server.h"

struct server_picture display_picture(const struct display *display);

/* Paints `area` of an XRGB8888 image of the picture's size. */
void display_paint_picture(const struct display *display, const struct scene *scene,
	const struct image *image, struct rect area);

/* As `front_buffer` in struct server_host. */
const struct image *display_front_buffer(const struct display *display, struct fault *fault);
