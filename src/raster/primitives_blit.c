#include "raster/primitives.h"

static bool check_blit(void *primitive, const struct checker *checker)
{
	struct primitive_blit *blit = primitive;
	return check_blend(blit->blend, checker->fault) &&
		checker->resolve(checker->data, &blit->surface, checker->fault);
}

/* Trims the crop to the surface, leaving the rest where it would have landed. */
static struct blit blit_of(const struct primitive_blit *blit, const struct runner *runner)
{
	const struct image *source = runner->images[blit->surface];
	struct rect crop = rect_at(blit->crop_x, blit->crop_y, blit->crop_width, blit->crop_height);
	crop = rect_intersect(crop, image_bounds(source));
	return (struct blit){
		.source = source,
		.crop = crop,
		.x = rect_saturate((int64_t)coord_to_pixel(blit->x) + crop.x0 - blit->crop_x),
		.y = rect_saturate((int64_t)coord_to_pixel(blit->y) + crop.y0 - blit->crop_y),
		.blend = blit->blend,
		.opacity = blit->opacity,
	};
}

static struct rect bounds_blit(const void *primitive, const struct runner *runner)
{
	struct blit blit = blit_of(primitive, runner);
	return rect_at(blit.x, blit.y, rect_width(blit.crop), rect_height(blit.crop));
}

static void draw_blit(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct blit blit = blit_of(primitive, runner);
	raster_blit(&canvas, &blit);
	account(runner, *area, rect_area(*area));
}

/* Scrolling down from the top would overwrite rows that later bands have yet to read. */
static bool upwards_blit(const void *primitive, const struct runner *runner)
{
	struct blit blit = blit_of(primitive, runner);
	return blit.source->data == runner->canvas->image->data &&
		blit.y + runner->canvas->dy > blit.crop.y0;
}

const struct primitive_ops blit_ops = {
	.check = check_blit, .bounds = bounds_blit, .draw = draw_blit, .upwards = upwards_blit};
