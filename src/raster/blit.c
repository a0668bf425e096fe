#include "pixel/blend.h"
#include "raster/raster.h"

void raster_blit(const struct canvas *canvas, const struct blit *blit)
{
	struct rect area = rect_at(blit->x, blit->y, rect_width(blit->crop), rect_height(blit->crop));
	area = rect_intersect(area, canvas->clip);
	if (rect_empty(area))
		return;
	blend_image(canvas->image, rect_move(area, canvas->dx, canvas->dy), blit->source,
		blit->crop.x0 + (area.x0 - blit->x), blit->crop.y0 + (area.y0 - blit->y), blit->blend,
		blit->opacity);
}
