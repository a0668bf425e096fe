/* Shorthand for the scenes that are built of objects. */
#include "demo.h"

struct blitd_object *add_object(const struct stage *stage, struct blitd_object *parent,
	enum blitd_kind kind, double x, double y)
{
	struct blitd_object *object = blitd_object_create(stage->blitd, NULL, kind);
	blitd_set_object(object, BLITD_PROPERTY_PARENT, parent);
	blitd_move(object, x, y);
	return object;
}

struct blitd_object *add_sprite(const struct stage *stage, struct blitd_object *parent,
	struct blitd_surface *surface, double x, double y)
{
	struct blitd_object *sprite = add_object(stage, parent, BLITD_KIND_SPRITE, x, y);
	blitd_set_surface(sprite, BLITD_PROPERTY_SURFACE, surface);
	return sprite;
}

struct blitd_object *add_logical_group(const struct stage *stage, int width, int height)
{
	struct blitd_object *view = add_object(stage, NULL, BLITD_KIND_GROUP, 0, 0);
	blitd_set_size(view, BLITD_PROPERTY_LOGICAL_SIZE, width, height);
	return view;
}

void set_extent(struct blitd_object *object, double width, double height)
{
	blitd_set_length(object, BLITD_PROPERTY_WIDTH, 0, width);
	blitd_set_length(object, BLITD_PROPERTY_HEIGHT, 0, height);
}
