/* From places on a panel, and movements across it, to the scene. */
#include <string.h>

#include "daemon/display/displays.h"

/* The display of that name, or else the first that is present. */
static const struct display *display_for(const struct displays *displays, const char *name)
{
	const struct display *first = NULL;
	for (size_t i = 0; i < displays->count; i++) {
		const struct display *display = &displays->all[i];
		if (strcasecmp(display->view.name, name) == 0)
			return display;
		if (!first && display->output)
			first = display;
	}
	return first ? first : &displays->all[0];
}

static struct offset position_of(int64_t x, int64_t y)
{
	return (struct offset){
		(int32_t)CLAMP(x, INT32_MIN, INT32_MAX), (int32_t)CLAMP(y, INT32_MIN, INT32_MAX)};
}

static int32_t pixel_along(int32_t fraction, int32_t length)
{
	return (int32_t)CLAMP((int64_t)fraction * length >> 16, 0, length - 1);
}

struct offset displays_locate(
	const struct displays *displays, const char *name, int32_t across, int32_t down)
{
	const struct display *display = display_for(displays, name);
	int32_t x = pixel_along(across, display->panel.width);
	int32_t y = pixel_along(down, display->panel.height);
	mapping_locate(&display->mapping, &x, &y);
	struct rect area = display->view.area;
	return position_of(((int64_t)area.x0 + x) * COORD_ONE, ((int64_t)area.y0 + y) * COORD_ONE);
}

struct offset displays_middle(const struct displays *displays)
{
	return displays_locate(displays, "", NUMBER_ONE / 2, NUMBER_ONE / 2);
}

static const struct display *display_showing(const struct displays *displays, struct offset at)
{
	for (size_t i = 0; i < displays->count; i++) {
		const struct display *display = &displays->all[i];
		if (display->output &&
			rect_contains(display->view.area, rect_at(at.x >> 8, at.y >> 8, 1, 1)))
			return display;
	}
	return NULL;
}

static int64_t within(int64_t coord, int64_t first, int64_t end)
{
	return CLAMP(coord, first * COORD_ONE, end * COORD_ONE - 1);
}

struct offset displays_slide(
	const struct displays *displays, struct offset from, int32_t dx, int32_t dy)
{
	const struct display *display = display_showing(displays, from);
	if (!display)
		display = display_for(displays, "");
	const struct mapping *mapping = &display->mapping;
	int64_t frame = (int64_t)rect_width(mapping->frame) * (NUMBER_ONE / COORD_ONE);
	struct offset to = position_of(from.x + (int64_t)dx * mapping->width / frame,
		from.y + (int64_t)dy * mapping->width / frame);
	if (display_showing(displays, to))
		return to;
	struct rect area = display->view.area;
	return position_of(within(to.x, area.x0, area.x1), within(to.y, area.y0, area.y1));
}
