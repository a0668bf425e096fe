#include "daemon/scene/kinds/box_gradient.h"

#include <string.h>

#include "protocol/gradient_spelling.h"
#include "render/pixel/color.h"

/* It has no padding, so that two can be compared. */
struct look {
	int32_t is_radial;
	int32_t lengths[4][2]; /* x0, y0, x1 and y1; or x, y and the radius */
	uint32_t count;
	int32_t offsets[BLITD_MAX_STOPS];
	uint32_t colors[BLITD_MAX_STOPS]; /* premultiplied */
};

struct box_gradient {
	struct asset asset; /* first */
	struct account *account;
	struct look look;
};

static const struct look *look_of(const struct asset *asset)
{
	return &((const struct box_gradient *)asset)->look;
}

/* NULL if it is unset or empty. */
static const char *text_of(const struct object *box, enum blitd_property id)
{
	const union slot *value = object_value(box, id);
	return value && *value->string ? value->string : NULL;
}

bool box_has_gradient(const struct object *box)
{
	return text_of(box, BLITD_PROPERTY_STOPS);
}

/* The strings were checked as they were set. */
static struct look read_look(const struct object *box)
{
	const char *circle = text_of(box, BLITD_PROPERTY_RADIAL);
	const char *line = text_of(box, BLITD_PROPERTY_GRADIENT);
	struct look look = {.is_radial = circle != NULL};
	if (circle)
		spelling_read_lengths(circle, 3, look.lengths);
	else
		spelling_read_lengths(line ? line : "0,0,0,100%", 4, look.lengths);

	struct spelled_stops stops;
	spelling_read_stops(text_of(box, BLITD_PROPERTY_STOPS), &stops, &(struct spelling_mistake){0});
	look.count = (uint32_t)stops.count;
	for (size_t i = 0; i < stops.count; i++) {
		look.offsets[i] = (int32_t)(stops.places[i] * NUMBER_ONE + 0.5);
		look.colors[i] = color_premultiply(stops.colors[i]);
	}
	return look;
}

static void destroy(struct asset *asset)
{
	struct box_gradient *gradient = (struct box_gradient *)asset;
	account_free(gradient->account, gradient, sizeof(*gradient));
}

enum work box_gradient_prepare(
	const struct object *box, const struct asset *own, struct preparing *preparing)
{
	static const struct asset_impl impl = {.destroy = destroy};
	if (!box_has_gradient(box))
		return WORK_DONE;
	struct look look = read_look(box);
	const struct asset *latest = preparing->prepared ? preparing->prepared : own;
	if (latest && memcmp(look_of(latest), &look, sizeof(look)) == 0)
		return WORK_DONE;

	struct account *account = box->resource.account;
	bool may_fail = preparing->awaits || !box->impl;
	struct fault ignored;
	struct box_gradient *gradient =
		account_alloc(account, sizeof(*gradient), may_fail ? preparing->fault : &ignored);
	if (!gradient)
		return may_fail ? WORK_FAILED : WORK_DONE;
	*gradient = (struct box_gradient){{&impl, 1, ASSET_READY}, account, look};
	asset_unref(preparing->prepared);
	preparing->prepared = &gradient->asset;
	preparing->repaint = true;
	return WORK_DONE;
}

bool box_gradient_is_opaque(const struct asset *asset)
{
	const struct look *look = look_of(asset);
	uint32_t common = UINT32_MAX;
	for (size_t i = 0; i < look->count; i++)
		common &= look->colors[i];
	return common >= COLOR_ALPHA;
}

static int32_t coord_of(const int32_t length[static 2], int32_t side, int32_t scale)
{
	int64_t share = ((int64_t)side * length[0] + NUMBER_ONE / COORD_ONE / 2) >> 8;
	int64_t coord = share + number_scale(length[1], scale);
	return (int32_t)CLAMP(coord, INT32_MIN, INT32_MAX);
}

void box_gradient_place(const struct asset *asset, const struct geometry *geometry, uint8_t opacity,
	struct gradient *placed)
{
	const struct look *look = look_of(asset);
	struct size size = geometry->size;
	struct scale scale = geometry->scale;
	int32_t x = coord_of(look->lengths[0], size.width, scale.x);
	int32_t y = coord_of(look->lengths[1], size.height, scale.y);
	if (look->is_radial)
		gradient_init_radial(placed, x, y,
			coord_of(look->lengths[2], MAX(size.width, size.height), MIN(scale.x, scale.y)));
	else
		gradient_init(placed, x, y, coord_of(look->lengths[2], size.width, scale.x),
			coord_of(look->lengths[3], size.height, scale.y));
	placed->dithered = true;
	for (size_t i = 0; i < look->count; i++)
		gradient_add_stop(placed, look->offsets[i], color_scale(look->colors[i], opacity));
}
