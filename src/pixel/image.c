#include "pixel/image.h"

#include "pixel/format.h"

void image_copy(const struct image *to, const struct image *from, struct rect area)
{
	if (rect_empty(area))
		return;
	format_copy(to->format)(image_at(to, area.x0, area.y0), (ptrdiff_t)to->pitch,
		image_at(from, area.x0, area.y0), (ptrdiff_t)from->pitch, rect_width(area),
		rect_height(area));
}

void image_present(const struct image *to, int32_t x, int32_t y, const struct image *from)
{
	if (rect_empty(image_bounds(from)))
		return;
	blit_kernel *present = format_native(to->format) ? kernels.present : format_store(to->format);
	present(image_at(to, x, y), (ptrdiff_t)to->pitch, from->data, (ptrdiff_t)from->pitch,
		from->width, from->height);
}

void color_table_init(struct color_table *table, uint16_t count)
{
	*table = (struct color_table){.count = count, .opaque = true};
	for (uint32_t i = 0; i < count; i++) {
		uint32_t red = (i >> 5) * 0x49 >> 1, green = (i >> 2 & 7) * 0x49 >> 1,
				 blue = (i & 3) * 0x55;
		uint32_t color =
			count == 256 ? red << 16 | green << 8 | blue : i * 255 / (count - 1) * 0x10101;
		table->colors[i] = 0xff000000 | color;
	}
}
