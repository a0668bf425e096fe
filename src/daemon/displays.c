#include "daemon/displays.h"

#include <string.h>

#include "output/present.h"

static void set_geometry(struct display *display, const struct image *buffer)
{
	struct scene_view *view = &display->view;
	view->area = rect_at(view->area.x0, view->area.y0, buffer->width, buffer->height);
	view->format = buffer->format;
	view->palette = format_indexed(buffer->format) ? &display->settings.palette : NULL;
	view->pitch = buffer->pitch;
}

void displays_init(struct displays *displays, const struct options *options)
{
	*displays = (struct displays){.layout = options->layout};
	displays->initial = displays->common = displays->all[0].settings = options->settings;
	struct image buffer = backend_default_buffer(&options->display);
	set_geometry(&displays->all[0], &buffer);
}

static struct display *find_place(struct displays *displays, const char *name)
{
	struct display *first_lost = NULL;
	bool any_present = false;
	for (size_t i = 0; i < displays->count; i++) {
		struct display *display = &displays->all[i];
		if (display->output)
			any_present = true;
		else if (strcmp(display->view.name, name) == 0)
			return display;
		else if (!first_lost)
			first_lost = display;
	}
	/* When the native driver replaces the firmware's, the same screen returns under a new name. */
	if (first_lost && !any_present)
		return first_lost;
	return displays->count < LENGTH(displays->all) ? &displays->all[displays->count++] : first_lost;
}

struct display *displays_claim(struct displays *displays, const struct scanout *scanout)
{
	struct display *display = find_place(displays, scanout->name);
	if (!display)
		return NULL;
	/* A new name on a lost display's place may be another screen, so it starts afresh. */
	if (strcmp(display->view.name, scanout->name) != 0)
		display->settings = displays->common;
	snprintf(display->view.name, sizeof(display->view.name), "%s", scanout->name);
	set_geometry(display, &scanout->buffers[0]);
	display->refresh = scanout->refresh;
	display->backend = scanout->impl->backend;
	return display;
}

static size_t view_count(const struct displays *displays)
{
	return MAX(displays->count, 1);
}

uint32_t displays_arrange(struct displays *displays, struct scene *scene)
{
	struct scene_view views[SCENE_MAX_VIEWS];
	uint32_t moved = 0;
	int32_t x = 0;
	for (size_t i = 0; i < view_count(displays); i++) {
		struct display *display = &displays->all[i];
		struct rect *area = &display->view.area;
		if (area->x0 != x)
			moved |= 1U << i;
		*area = rect_move(*area, x - area->x0, 0);
		if (display->output)
			output_move(display->output, area->x0, area->y0);
		if (displays->layout == LAYOUT_EXTEND)
			x = area->x1;
		views[i] = display->view;
	}
	scene_set_views(scene, views, view_count(displays));
	return moved;
}

static bool is_meant(const struct display *display, const char *name)
{
	return !*name || strcmp(display->view.name, name) == 0;
}

void displays_set(
	struct displays *displays, const char *name, enum blitd_property id, const union value *value)
{
	if (!value)
		value = &displays->initial.values[id];
	if (!*name)
		displays->common.values[id] = *value;
	for (size_t i = 0; i < view_count(displays); i++)
		if (is_meant(&displays->all[i], name))
			displays->all[i].settings.values[id] = *value;
	displays->edited = true;
}

void displays_set_colors(
	struct displays *displays, const char *name, size_t first, const uint32_t *colors, size_t count)
{
	if (!*name)
		settings_set_colors(&displays->common, first, colors, count);
	for (size_t i = 0; i < view_count(displays); i++)
		if (is_meant(&displays->all[i], name))
			settings_set_colors(&displays->all[i].settings, first, colors, count);
	displays->edited = true;
}

void displays_apply_settings(struct displays *displays)
{
	if (!displays->edited)
		return;
	displays_for_each_present (display, displays)
		settings_apply(&display->settings, display->output);
	displays->edited = false;
}

enum blitd_output_state display_state(const struct display *display)
{
	if (!display->output)
		return BLITD_OUTPUT_STATE_LOST;
	return output_paused(display->output) ? BLITD_OUTPUT_STATE_PAUSED : BLITD_OUTPUT_STATE_ACTIVE;
}

bool displays_describe(const struct displays *displays, size_t index, struct event_output *event)
{
	if (index >= displays->count)
		return false;
	const struct display *display = &displays->all[index];
	const struct scene_view *view = &display->view;
	*event = (struct event_output){
		.serial = event->serial,
		.state = display_state(display),
		.x = view->area.x0,
		.y = view->area.y0,
		.width = rect_width(view->area),
		.height = rect_height(view->area),
		.pitch = (uint32_t)view->pitch,
		.format = view->format->fourcc,
		.refresh = display->refresh,
		.name = view->name,
		.backend = display->backend,
	};
	return true;
}

static void paint_scene(void *scene, const struct canvas *canvas)
{
	scene_paint(scene, canvas);
}

static void take_picture(const struct scene *scene, struct rect area, struct image *image)
{
	int32_t width = rect_width(area);
	*image = (struct image){image->data, image_pitch(FORMAT(XRGB8888), width), width,
		rect_height(area), FORMAT(XRGB8888)};
	struct painter painter = {paint_scene, (void *)scene, area.x0, area.y0};
	if (image->data)
		present_direct(&painter, image, image_bounds(image));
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
	if (index >= view_count(displays))
		return FAIL(fault, BLITD_ERROR_NOT_FOUND, "output",
			"there is no such output; blitctl status lists them");
	const struct display *display = &displays->all[index];
	if (source == BLITD_SOURCE_PICTURE)
		take_picture(scene, display->view.area, image);
	else if (display_state(display) == BLITD_OUTPUT_STATE_ACTIVE)
		copy_buffer(output_front(display->output), image);
	else
		return FAIL(fault, BLITD_ERROR_STATE, "source",
			"no display is showing this output, so it has no scanout; use source=picture");
	return true;
}
