#include "daemon/display/picture.h"

#include <string.h>

#include "daemon/output/compose/present.h"

struct shot {
	const struct scene *scene;
	struct server_picture picture;
};

struct server_picture display_picture(const struct display *display)
{
	struct output_config config = settings_config(&display->settings, display->settings.values);
	return (struct server_picture){
		display->view.area, config.background | 0xff000000, config.trails && display->output};
}

static void paint_shot(void *data, const struct canvas *canvas, struct image *loan)
{
	const struct shot *shot = data;
	struct canvas moved = canvas_from(canvas, shot->picture.area.x0, shot->picture.area.y0);
	scene_paint(shot->scene, &moved, shot->picture.background, loan);
}

void display_paint_picture(const struct display *display, const struct scene *scene,
	const struct image *image, struct rect area)
{
	struct shot shot = {scene, display_picture(display)};
	const struct image *trails = display->output ? output_trails(display->output) : NULL;
	if (trails)
		image_present(image, 0, 0, trails, NULL);
	else
		present_areas(&(struct painter){paint_shot, &shot}, image, &area, !rect_empty(area));
}

static void take_picture(
	const struct display *display, const struct scene *scene, struct image *image)
{
	int32_t width = rect_width(display->view.area);
	*image = (struct image){image->data, image_pitch(FORMAT(XRGB8888), width), width,
		rect_height(display->view.area), FORMAT(XRGB8888)};
	if (image->data)
		display_paint_picture(display, scene, image, image_bounds(image));
}

static void copy_buffer(const struct image *buffer, struct image *image)
{
	uint8_t *data = image->data;
	*image = *buffer;
	image->data = data;
	if (data)
		memcpy(data, buffer->data, image_size(buffer));
}

bool displays_screenshot(const struct displays *displays, const struct scene *scene, size_t index,
	enum blitd_source source, struct image *image, struct fault *fault)
{
	const struct display *display = &displays->all[index];
	if (source == BLITD_SOURCE_PICTURE)
		take_picture(display, scene, image);
	else if (display_state(display) == BLITD_OUTPUT_STATE_ACTIVE)
		copy_buffer(output_front(display->output), image);
	else
		return FAIL(fault, BLITD_ERROR_STATE, "source",
			"no display is showing this output, so it has no scanout; use source=picture");
	return true;
}
