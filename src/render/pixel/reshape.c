#include "render/pixel/reshape.h"

#include "render/pixel/convert.h"
#include "render/pixel/kernels.h"

static struct rows rows_upwards(const struct image *image)
{
	return (struct rows){image_at(image, 0, image->height - 1), -(ptrdiff_t)image->pitch};
}

void image_rotate(const struct image *to, const struct image *from, int quarters)
{
	struct rows out = quarters == 3 ? rows_upwards(to) : image_rows(to, 0, 0);
	struct rows in = quarters == 3 ? image_rows(from, 0, 0) : rows_upwards(from);
	blit_kernel *rotate = quarters == 2 ? kernels.reverse : kernels.transpose;
	rotate(out.data, out.pitch, in.data, in.pitch, to->width, to->height);
}

void row_smooth(uint32_t *restrict to, const uint32_t *restrict from, int32_t width)
{
	kernels.smooth(to, from, width);
}

void row_pick(
	uint32_t *restrict to, const uint32_t *restrict from, const int32_t *columns, int32_t width)
{
	kernels.pick(to, from, columns, width);
}

void row_scale2x(uint32_t *to, const struct image *from, int32_t x0, int32_t x1, int32_t y)
{
	/* The lower half of a pixel is its upper half with the neighbouring rows exchanged. */
	int32_t own = y / 2, step = y % 2 ? 1 : -1, bottom = from->height - 1, last = from->width - 1;
	struct rows rows = image_rows(from, 0, 0);
	const uint32_t *row = rows_at(rows, own);
	const uint32_t *near_row = rows_at(rows, CLAMP(own + step, 0, bottom));
	const uint32_t *far_row = rows_at(rows, CLAMP(own - step, 0, bottom));

	for (int32_t x = x0, width; x < x1; x += width, to += 2 * width) {
		const uint32_t around[] = {row[MAX(x - 1, 0)], row[x], row[MIN(x + 1, last)]};
		bool at_edge = x == 0 || x == last;
		width = at_edge ? 1 : MIN(x1, last) - x;
		kernels.scale2x(to, at_edge ? around + 1 : row + x, near_row + x, far_row + x, width);
	}
}
