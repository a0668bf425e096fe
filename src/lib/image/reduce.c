#include "reduce.h"

#include <math.h>

#define LARGEST_DIVISOR 8

struct plan {
	struct blitd_rect part;
	double factor;
};

static double factor_for(const struct blitd_image_options *options, struct blitd_rect part)
{
	double across = (double)options->width / part.width;
	double down = (double)options->height / part.height;
	if (across <= 0 && down <= 0)
		return (double)BLITD_IMAGE_USUAL_SIDE / MAX(part.width, part.height);
	bool whole = options->fit == BLITD_FIT_CONTAIN || options->fit == BLITD_FIT_INTEGER;
	return whole && across > 0 && down > 0 ? MIN(across, down) : MAX(across, down);
}

static struct blitd_rect part_of(const struct blitd_rect *crop, int width, int height)
{
	if (!crop)
		return (struct blitd_rect){0, 0, width, height};
	int32_t x = MAX(crop->x, 0);
	int32_t y = MAX(crop->y, 0);
	int64_t right = MIN((int64_t)crop->x + crop->width, width);
	int64_t bottom = MIN((int64_t)crop->y + crop->height, height);
	return right > x && bottom > y
		? (struct blitd_rect){x, y, (int32_t)(right - x), (int32_t)(bottom - y)}
		: (struct blitd_rect){0};
}

static struct plan plan_for(const struct blitd_image_options *options, int width, int height)
{
	bool large = (int64_t)width * height > BLITD_IMAGE_LARGE;
	struct blitd_rect part = part_of(options->crop, width, height);
	if (part.width == 0 || options->reduce == BLITD_IMAGE_REDUCE_NEVER ||
		(options->reduce == BLITD_IMAGE_REDUCE_LARGE && !large))
		return (struct plan){{0, 0, width, height}, 1};
	return (struct plan){part, fmin(factor_for(options, part), 1)};
}

int reduce_divisor(const struct blitd_image_options *options, int width, int height)
{
	double factor =
		fmax(plan_for(options, width, height).factor, plan_for(options, height, width).factor);
	int divisor = 1;
	while (divisor < LARGEST_DIVISOR && 2 * divisor * factor <= 1)
		divisor *= 2;
	return divisor;
}

/* Takes a span of the file's `side` to a picture in which that is `decoded` long. */
static void map_span(int32_t *start, int32_t *length, int side, int decoded)
{
	int64_t end = ((int64_t)(*start + *length) * decoded + side / 2) / side;
	*start = (int32_t)MIN(((int64_t)*start * decoded + side / 2) / side, decoded - 1);
	*length = (int32_t)MAX(end - *start, 1);
}

GdkPixbuf *reduce_picture(
	GdkPixbuf *upright, const struct blitd_image_options *options, struct blitd_image_info *info)
{
	struct plan plan = plan_for(options, info->width, info->height);
	info->part = plan.part;
	info->reduced = plan.factor < 1;
	struct blitd_rect cut = plan.part;
	map_span(&cut.x, &cut.width, info->width, gdk_pixbuf_get_width(upright));
	map_span(&cut.y, &cut.height, info->height, gdk_pixbuf_get_height(upright));
	g_autoptr(GdkPixbuf) part =
		gdk_pixbuf_new_subpixbuf(upright, cut.x, cut.y, cut.width, cut.height);
	if (!info->reduced)
		return g_steal_pointer(&part);
	/* In reducing, this filter takes the mean of all that a pixel covers. */
	return gdk_pixbuf_scale_simple(part, (int)fmax(round(plan.part.width * plan.factor), 1),
		(int)fmax(round(plan.part.height * plan.factor), 1), GDK_INTERP_BILINEAR);
}
