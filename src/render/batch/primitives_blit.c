#include <string.h>

#include "render/batch/elements.h"
#include "render/batch/primitives.h"
#include "render/image/blit.h"

static bool check_blit(void *primitive, const struct checker *checker)
{
	struct primitive_blit *blit = primitive;
	return check_blend(blit->blend, checker->fault) &&
		check_enum(blit->mirror, WIRE_MIRROR_COUNT, "mirror", checker->fault) &&
		check_enum(blit->filter, WIRE_FILTER_COUNT, "filter", checker->fault) &&
		check_enum(blit->keying, WIRE_KEYING_COUNT, "keying", checker->fault) &&
		checker->resolve(checker->data, &blit->surface, checker->fault);
}

/* Whether each pixel drawn is one of the source, in order. */
static bool only_moves(const struct primitive_blit *blit)
{
	if (blit->scale_x != NUMBER_ONE || blit->scale_y != NUMBER_ONE || blit->angle)
		return false;
	return blit->filter == BLITD_FILTER_NEAREST ||
		!(((blit->x ^ blit->pivot_x) | (blit->y ^ blit->pivot_y)) & (COORD_ONE - 1));
}

/*
 * Trims the crop to the surface, leaving the rest where it would have landed unmirrored. The blit
 * may point to `placement`.
 */
static inline struct blit blit_of(const struct primitive_blit *wire,
	const struct image *const *images, struct placement *placement)
{
	const struct image *source = images[wire->surface];
	struct rect crop = rect_at(wire->crop_x, wire->crop_y, wire->crop_width, wire->crop_height);
	struct blit blit = {
		.source = source,
		.crop = rect_intersect(crop, image_bounds(source)),
		.blend = wire->blend,
		.opacity = wire->opacity,
		.mirror = wire->mirror,
		.filter = wire->filter,
		.keying = (uint8_t)wire->keying,
		.key = wire->key,
		.tinted = wire->tint != UINT32_MAX,
		.tint = color_premultiply(wire->tint),
	};
	if (rect_empty(blit.crop))
		return (struct blit){.source = source};

	int64_t left = ((int64_t)blit.crop.x0 - wire->crop_x) * COORD_ONE - wire->pivot_x;
	int64_t top = ((int64_t)blit.crop.y0 - wire->crop_y) * COORD_ONE - wire->pivot_y;
	if (only_moves(wire)) {
		const int64_t far = (int64_t)RECT_FAR * COORD_ONE;
		blit.x = coord_to_pixel(MIN(wire->x + left, far));
		blit.y = coord_to_pixel(MIN(wire->y + top, far));
		return blit;
	}
	*placement = (struct placement){
		.x = wire->x,
		.y = wire->y,
		.across = extent_scaled(left, rect_width(blit.crop), wire->scale_x),
		.down = extent_scaled(top, rect_height(blit.crop), wire->scale_y),
		.angle = wire->angle,
	};
	blit.placement = placement;
	return blit;
}

/* Whether it may overwrite its own source in a way that no order of rows can avoid. */
static bool needs_spare(const struct blit *blit, const struct canvas *canvas)
{
	return blit->source->data == canvas->image->data && !blit_is_plain(blit) &&
		!rect_empty(
			rect_intersect(rect_move(blit_bounds(blit), canvas->dx, canvas->dy), blit->crop));
}

bool batch_needs_spare(const struct batch *batch, const struct canvas *canvas)
{
	for (size_t offset = 0; batch->images && offset < batch->size;) {
		const uint32_t *header = (const uint32_t *)batch->data + offset / 4;
		if (wire_primitive_opcode(*header) == WIRE_PRIMITIVE_BLIT) {
			struct placement placement;
			struct blit blit = blit_of((const void *)header, batch->images, &placement);
			if (needs_spare(&blit, canvas))
				return true;
		}
		offset += wire_primitive_size(*header);
	}
	return false;
}

static struct rect bounds_blit(const void *primitive, const struct runner *runner)
{
	struct placement placement;
	struct blit blit = blit_of(primitive, runner->images, &placement);
	return blit_bounds(&blit);
}

struct rect element_showing(const struct element *element, struct rect part)
{
	struct placement placement;
	struct blit blit = blit_of(element->primitive, &element->source, &placement);
	return blit_showing(&blit, part);
}

static void draw_blit(const void *primitive, struct runner *runner, const struct rect *area)
{
	struct canvas canvas = canvas_within(runner, area);
	struct placement placement;
	struct blit blit = blit_of(primitive, runner->images, &placement);
	struct image copy;
	if (runner->spare && needs_spare(&blit, &canvas)) {
		copy = *blit.source;
		copy.data = runner->spare;
		blit.source = &copy;
	}
	raster_blit(&canvas, &blit);
	account(runner, *area, rect_area(*area));
}

/* Scrolling down from the top would overwrite rows that later bands have yet to read. */
static bool upwards_blit(const void *primitive, const struct runner *runner)
{
	struct placement placement;
	struct blit blit = blit_of(primitive, runner->images, &placement);
	return blit.source->data == runner->canvas->image->data &&
		blit.y + runner->canvas->dy > blit.crop.y0;
}

/* Copies more of the crop into the spare, `rows` being done. Returns whether it is all there. */
static bool save_crop(const struct blit *blit, struct runner *runner, uint32_t *rows)
{
	const struct image *source = blit->source;
	size_t first = (size_t)blit->crop.x0 * source->format->bits / 8;
	size_t end = ((size_t)blit->crop.x1 * source->format->bits + 7) / 8;

	for (int32_t y = blit->crop.y0 + (int32_t)*rows; y < blit->crop.y1; y++) {
		size_t offset = (size_t)y * source->pitch + first;
		memcpy(runner->spare + offset, source->data + offset, end - first);
		++*rows;
		runner->budget -= rect_width(blit->crop);
		if (runner->budget <= 0)
			return false;
	}
	return true;
}

static bool run_blit(const void *primitive, struct runner *runner, const struct rect *clip,
	struct batch_progress *progress)
{
	static const struct primitive_ops drawing = {
		.bounds = bounds_blit, .draw = draw_blit, .upwards = upwards_blit};

	if (runner->spare) {
		struct placement placement;
		struct blit blit = blit_of(primitive, runner->images, &placement);
		if (needs_spare(&blit, runner->canvas) &&
			!rect_empty(rect_intersect(blit_bounds(&blit), *clip)) &&
			!save_crop(&blit, runner, &progress->element))
			return false;
	}
	return primitive_run_with(&drawing, primitive, runner, clip, progress);
}

const struct primitive_ops blit_ops = {.check = check_blit, .bounds = bounds_blit, .run = run_blit};
