#include "daemon/scene/kinds/pointer.h"

#include <stdlib.h>

#include "daemon/scene/edit/edit.h"

#define ARROW_WIDTH 13
#define ARROW_HEIGHT 19

struct pointer {
	struct scene *scene;
	struct limits limits;
	struct account account;
	struct list owned;
	struct resource *sprite;
	struct surface *arrow;
};

/* A dart with its tip at the origin and a notch in its base. */
static bool in_arrow(int32_t x, int32_t y)
{
	return x >= 0 && x <= y && x < ARROW_WIDTH && (y < ARROW_WIDTH || x + y < ARROW_HEIGHT);
}

static void draw_arrow(const struct image *image)
{
	for (int32_t y = 0; y < ARROW_HEIGHT; y++) {
		uint32_t *row = (uint32_t *)image_at(image, 0, y);
		for (int32_t x = 0; x < ARROW_WIDTH; x++) {
			bool inner = in_arrow(x - 1, y) && in_arrow(x + 1, y) && in_arrow(x, y + 1);
			if (in_arrow(x, y))
				row[x] = inner ? 0xffffffff : 0xff000000;
		}
	}
}

static bool set(
	struct pointer *pointer, enum blitd_property id, union value value, struct fault *fault)
{
	return edit_set(pointer->scene, pointer->sprite, id, &value, fault);
}

static bool end_edit(struct pointer *pointer, bool good)
{
	if (good)
		edit_apply(pointer->scene, &pointer->owned);
	else
		edit_undo(pointer->scene);
	return good;
}

static int32_t to_coord(int32_t pixels)
{
	return CLAMP(pixels, -BLITD_MAX_SIDE, BLITD_MAX_SIDE) * COORD_ONE;
}

bool pointer_set_look(struct pointer *pointer, const struct pointer_look *look, struct fault *fault)
{
	union value surface = {0}, anchor = {0};
	surface.resource = &(look->surface ? look->surface : pointer->arrow)->resource;
	if (look->surface)
		anchor = (union value){{0, to_coord(look->hot_x), 0, to_coord(look->hot_y)}};
	return set(pointer, BLITD_PROPERTY_SURFACE, surface, fault) &&
		set(pointer, BLITD_PROPERTY_ANCHOR, anchor, fault) &&
		set(pointer, BLITD_PROPERTY_OPACITY, (union value){{look->enabled * NUMBER_ONE}}, fault);
}

struct pointer_look pointer_look(const struct pointer *pointer)
{
	const struct object *sprite = object_from(pointer->sprite);
	struct surface *surface = object_surface(sprite, BLITD_PROPERTY_SURFACE);
	struct offset hot = object_anchor(sprite, sprite->size, SCALE_ONE);
	return (struct pointer_look){object_word(sprite, BLITD_PROPERTY_OPACITY) != 0,
		surface == pointer->arrow ? NULL : surface, hot.x / COORD_ONE, hot.y / COORD_ONE};
}

static bool build(struct pointer *pointer, bool enabled, struct fault *fault)
{
	const struct wire_format *format = FORMAT(ARGB8888);
	const struct image geometry = {
		NULL, image_pitch(format, ARROW_WIDTH), ARROW_WIDTH, ARROW_HEIGHT, format};
	pointer->arrow = surface_create(&pointer->account, &geometry, NULL, fault);
	if (!pointer->arrow)
		return false;
	draw_arrow(&pointer->arrow->pixels->image);
	pointer->arrow->blank = false;
	pointer->sprite =
		edit_add_object(pointer->scene, &pointer->account, BLITD_KIND_SPRITE, "", fault);
	return pointer->sprite && set(pointer, BLITD_PROPERTY_Z, (union value){{INT32_MAX}}, fault) &&
		set(pointer, BLITD_PROPERTY_VISIBLE, (union value){{false}}, fault) &&
		pointer_set_look(pointer, &(struct pointer_look){.enabled = enabled}, fault);
}

struct pointer *pointer_create(struct scene *scene, bool enabled)
{
	struct pointer *pointer = calloc(1, sizeof(*pointer));
	if (!pointer)
		return NULL;
	pointer->scene = scene;
	pointer->limits = DEFAULT_LIMITS;
	account_init(&pointer->account, (uid_t)-1, &pointer->limits);
	list_init(&pointer->owned);
	struct fault fault;
	if (end_edit(pointer, build(pointer, enabled, &fault)))
		return pointer;
	pointer_destroy(pointer);
	return NULL;
}

void pointer_destroy(struct pointer *pointer)
{
	if (!pointer)
		return;
	edit_remove_all(pointer->scene, &pointer->owned);
	if (pointer->arrow)
		resource_unref(&pointer->arrow->resource);
	account_finish(&pointer->account);
	free(pointer);
}

/* The pixel under a coordinate, as a length from the edge of the first output. */
static union value from_edge(int32_t coord, int32_t edge)
{
	int64_t offset = ((int64_t)(coord >> 8) - edge) * COORD_ONE;
	return (union value){{0, (int32_t)CLAMP(offset, INT32_MIN, INT32_MAX)}};
}

/* Without the memory to move, it stays until the next try. */
void pointer_show(struct pointer *pointer, struct offset at)
{
	struct rect first = scene_find_view(pointer->scene, "")->area;
	struct fault fault;
	end_edit(pointer,
		set(pointer, BLITD_PROPERTY_X, from_edge(at.x, first.x0), &fault) &&
			set(pointer, BLITD_PROPERTY_Y, from_edge(at.y, first.y0), &fault) &&
			set(pointer, BLITD_PROPERTY_VISIBLE, (union value){{true}}, &fault));
}

void pointer_hide(struct pointer *pointer)
{
	struct fault fault;
	end_edit(pointer, set(pointer, BLITD_PROPERTY_VISIBLE, (union value){{false}}, &fault));
}
