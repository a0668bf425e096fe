#include "daemon/scene/kinds/sprite/nine_patch.h"

#include "render/image/blit_place.h"

/* A slice counts the pixels of the picture that its surface stands for, as a crop does. */
static struct size original_size(const struct surface *surface)
{
	const struct properties *properties = &surface->resource.properties;
	struct rect whole = properties_has(properties, BLITD_PROPERTY_STANDS_FOR)
		? properties_rect(properties, BLITD_PROPERTY_STANDS_FOR)
		: image_bounds(&surface->pixels->image);
	return (struct size){MAX(rect_width(whole), 1), MAX(rect_height(whole), 1)};
}

static int64_t rescaled(int64_t value, int64_t to, int64_t from)
{
	return (value * to + from / 2) / from;
}

void nine_patch_measure(const struct object *sprite, const struct geometry *geometry,
	struct rect crop, struct borders *cut, struct borders *shown)
{
	const struct surface *surface = object_surface(sprite, BLITD_PROPERTY_SURFACE);
	const union slot *slice = object_value(sprite, BLITD_PROPERTY_SLICE);
	const struct size original = original_size(surface);
	const struct {
		int32_t stored, original, crop, box, scale;
	} axes[] = {
		{surface->pixels->image.width, original.width, rect_width(crop), geometry->size.width,
			geometry->scale.x},
		{surface->pixels->image.height, original.height, rect_height(crop), geometry->size.height,
			geometry->scale.y},
	};
	/* As in CSS, borders that do not fit all shrink alike: to `room` over `need`. */
	int64_t wanted[2][2], room = 1, need = 1;
	for (size_t i = 0; i < LENGTH(axes); i++) {
		int64_t left = axes[i].crop - 1; /* one pixel stays, to be stretched */
		for (size_t end = 0; end < 2; end++) {
			int64_t given = slice[end].word[i];
			int64_t pixels = rescaled(given, axes[i].stored, axes[i].original);
			if (pixels > left) {
				pixels = left;
				given = rescaled(left, axes[i].original, axes[i].stored);
			}
			left -= pixels;
			cut->pixels[i][end] = (uint16_t)pixels;
			wanted[i][end] = pixels ? MIN(number_scale(given, axes[i].scale), UINT16_MAX) : 0;
		}
		if (axes[i].box * need < room * (wanted[i][0] + wanted[i][1])) {
			room = axes[i].box;
			need = wanted[i][0] + wanted[i][1];
		}
	}
	for (size_t i = 0; i < LENGTH(axes); i++) {
		int64_t first = rescaled(wanted[i][0], room, need);
		shown->pixels[i][0] = (uint16_t)first;
		shown->pixels[i][1] =
			(uint16_t)MIN(rescaled(wanted[i][1], room, need), axes[i].box - first);
	}
}

struct span {
	int32_t from, to;
};

/* The first, second or third piece of what runs from `from` to `to`. */
static struct span third_of(
	int32_t from, int32_t to, const uint16_t borders[static 2], size_t index)
{
	const int32_t cuts[] = {from, from + borders[0], to - borders[1], to};
	return (struct span){cuts[index], cuts[index + 1]};
}

static struct span mirrored(struct span span, int32_t side, bool mirror)
{
	return mirror ? (struct span){side - span.to, side - span.from} : span;
}

size_t nine_patch_parts(struct rect crop, struct borders cut, struct size box, struct borders shown,
	uint8_t mirror, struct nine_patch_part parts[static 9])
{
	size_t count = 0;
	for (size_t i = 0; i < 9; i++) {
		struct span u = third_of(crop.x0, crop.x1, cut.pixels[0], i % 3);
		struct span v = third_of(crop.y0, crop.y1, cut.pixels[1], i / 3);
		struct span x = mirrored(
			third_of(0, box.width, shown.pixels[0], i % 3), box.width, mirror & BLITD_MIRROR_X);
		struct span y = mirrored(
			third_of(0, box.height, shown.pixels[1], i / 3), box.height, mirror & BLITD_MIRROR_Y);
		parts[count] = (struct nine_patch_part){
			.from = {u.from, v.from, u.to, v.to},
			.to = {x.from, y.from, x.to, y.to},
			.edges = (x.from == 0 ? EDGE_LEFT : 0) | (x.to == box.width ? EDGE_RIGHT : 0) |
				(y.from == 0 ? EDGE_TOP : 0) | (y.to == box.height ? EDGE_BOTTOM : 0),
		};
		count += !rect_empty(parts[count].to);
	}
	return count;
}
