/* What a display shows, upright and at its logical size, for screenshots and viewers. */
#pragma once

#include "daemon/display/displays.h"
#include "daemon/server/server.h"

struct server_picture display_picture(const struct display *display);

/* Paints `area` of an XRGB8888 image of the picture's size. */
void display_paint_picture(const struct display *display, const struct scene *scene,
	const struct image *image, struct rect area);

/* As `screenshot` in struct server_host. */
bool displays_screenshot(const struct displays *displays, const struct scene *scene, size_t index,
	enum blitd_source source, struct image *image, struct fault *fault);
