#include "daemon/output/compose/mapping.h"

/* `length` × `times` / `over`, to the nearest pixel, and at least one. */
static int32_t proportion(int64_t length, int64_t times, int64_t over)
{
	return (int32_t)MAX((2 * length * times + over) / (2 * over), 1);
}

struct mapping mapping_make(
	const struct mapping_config *config, int32_t panel_width, int32_t panel_height)
{
	int32_t room_x = config->quarters % 2 ? panel_height : panel_width;
	int32_t room_y = config->quarters % 2 ? panel_width : panel_height;
	int32_t left = MIN(config->margin[0], room_x - 1), top = MIN(config->margin[1], room_y - 1);
	room_x = MAX(room_x - left - config->margin[2], 1);
	room_y = MAX(room_y - top - config->margin[3], 1);
	int32_t width = config->width ? config->width : room_x;
	int32_t height = config->height ? config->height : room_y;

	int32_t multiple = MIN(room_x / width, room_y / height);
	bool doubled = config->scaler == BLITD_SCALER_SCALE2X && multiple >= 2;
	if (doubled)
		multiple -= multiple % 2;

	int32_t across = room_x, down = room_y;
	if (config->scaler != BLITD_SCALER_FIT && multiple) {
		across = width * multiple;
		down = height * multiple;
	} else if ((int64_t)width * room_y > (int64_t)height * room_x) {
		down = proportion(height, room_x, width);
	} else {
		across = proportion(width, room_y, height);
	}
	struct rect frame =
		rect_at(left + (room_x - across) / 2, top + (room_y - down) / 2, across, down);
	return (struct mapping){
		width, height, panel_width, panel_height, frame, config->quarters, doubled};
}

/* The first index for which mapping_sample() gives `pixel` or more. */
static int32_t first_showing(int32_t pixel, int64_t count, int64_t length)
{
	return (int32_t)((2 * length * pixel + count - 1) / (2 * count));
}

struct rect mapping_scale(const struct mapping *mapping, struct rect logical)
{
	int32_t across = rect_width(mapping->frame), down = rect_height(mapping->frame);
	struct rect area = {
		first_showing(logical.x0, mapping->width, across),
		first_showing(logical.y0, mapping->height, down),
		first_showing(logical.x1, mapping->width, across),
		first_showing(logical.y1, mapping->height, down),
	};
	area.x0 = MIN(area.x0, across - 1);
	area.y0 = MIN(area.y0, down - 1);
	area.x1 = MAX(area.x1, area.x0 + 1);
	area.y1 = MAX(area.y1, area.y0 + 1);
	return rect_move(area, mapping->frame.x0, mapping->frame.y0);
}

/* The size is that of the whole after rotating. */
static struct rect rotate(struct rect r, int quarters, int32_t width, int32_t height)
{
	switch (quarters) {
	case 1:
		return (struct rect){width - r.y1, r.x0, width - r.y0, r.x1};
	case 2:
		return (struct rect){width - r.x1, height - r.y1, width - r.x0, height - r.y0};
	case 3:
		return (struct rect){r.y0, height - r.x1, r.y1, height - r.x0};
	default:
		return r;
	}
}

struct rect mapping_rotate(const struct mapping *mapping, struct rect upright)
{
	return rotate(upright, mapping->quarters, mapping->panel_width, mapping->panel_height);
}

struct rect mapping_unturn(const struct mapping *mapping, struct rect panel)
{
	if (mapping->quarters % 2)
		return rotate(panel, 4 - mapping->quarters, mapping->panel_height, mapping->panel_width);
	return mapping_rotate(mapping, panel);
}

bool mapping_locate(const struct mapping *mapping, int32_t *x, int32_t *y)
{
	struct rect pixel = mapping_unturn(mapping, rect_at(*x, *y, 1, 1)), frame = mapping->frame;
	*x = mapping_sample(
		CLAMP(pixel.x0, frame.x0, frame.x1 - 1) - frame.x0, mapping->width, rect_width(frame));
	*y = mapping_sample(
		CLAMP(pixel.y0, frame.y0, frame.y1 - 1) - frame.y0, mapping->height, rect_height(frame));
	return rect_contains(frame, pixel);
}
