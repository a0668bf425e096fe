/*
 * The general way is to load a piece of each image as premultiplied ARGB, blend, and store. Common
 * cases skip the steps that they do not need, down to a single call of a kernel.
 */
#include "render/pixel/blend.h"

#include <string.h>

#include "render/pixel/convert.h"
#include "render/pixel/format.h"

/* The general way stays out of line, so that small rectangles do not pay for its stack frame. */
#define GENERAL __attribute__((noinline)) static

struct job {
	const struct image *to;
	const struct image *from; /* or NULL for `color` */
	int32_t x, y; /* the source of the area's first pixel */
	const uint8_t *coverage; /* or NULL; a job that has it is one row */
	uint32_t color;
	uint8_t blend, opacity;
};

/* Whether a kernel can blend straight into the image. Multiply looks at the alpha under it. */
static inline bool blends_in_place(const struct image *to, uint8_t blend)
{
	return to->format == FORMAT(ARGB8888) ||
		(to->format == FORMAT(XRGB8888) && blend != BLITD_BLEND_MULTIPLY);
}

static inline fade_kernel *fade_kernel_of(uint8_t blend)
{
	switch (blend) {
	case BLITD_BLEND_COPY:
		return kernels.copy_faded;
	case BLITD_BLEND_ADD:
		return kernels.add;
	case BLITD_BLEND_SUBTRACT:
		return kernels.subtract;
	case BLITD_BLEND_MULTIPLY:
		return kernels.multiply;
	default:
		return kernels.over_faded;
	}
}

static inline void combine(
	struct rows to, struct rows from, struct rect area, uint8_t blend, uint8_t opacity)
{
	int32_t width = rect_width(area), height = rect_height(area);
	if (opacity == 255 && blend == BLITD_BLEND_OVER)
		kernels.over(to.data, to.pitch, from.data, from.pitch, width, height);
	else if (opacity == 255 && blend == BLITD_BLEND_COPY)
		kernels.copy(to.data, to.pitch, from.data, from.pitch, width, height);
	else
		fade_kernel_of(blend)(to.data, to.pitch, from.data, from.pitch, width, height, opacity);
}

/* The source of a piece, in `spare` unless it can be used where it lies. */
static struct rows source_of(const struct job *job, struct rect area, struct rows spare)
{
	int32_t width = rect_width(area), height = rect_height(area);
	if (!job->from) {
		spare.pitch = 0;
		kernels.fill(spare.data, 0, width, 1, job->color);
	} else if (job->from->format == FORMAT(ARGB8888) && job->from->data != job->to->data) {
		return image_rows(job->from, job->x, job->y);
	} else {
		convert_load(spare, job->from, rect_at(job->x, job->y, width, height));
	}
	return spare;
}

/* Whether loading and storing a pixel can change it: to a repeated entry, or in bits past 8. */
static bool loses_in_loading(const struct wire_format *format)
{
	const uint32_t fields[] = {format->red, format->green, format->blue, format->alpha};
	for (size_t i = 0; i < LENGTH(fields); i++) {
		if (fields[i] & fields[i] >> 8)
			return true;
	}
	return format_indexed(format);
}

static void blend_piece(const struct job *job, struct rect area)
{
	_Alignas(64) uint32_t pieces[3][PIECE];
	int32_t width = rect_width(area);
	ptrdiff_t pitch = (ptrdiff_t)width * 4;
	struct rows from = source_of(job, area, (struct rows){(uint8_t *)pieces[0], pitch});
	struct rows to = {(uint8_t *)pieces[1], pitch}, scaled = {(uint8_t *)pieces[2], pitch};
	bool copy = job->blend == BLITD_BLEND_COPY, lossy = loses_in_loading(job->to->format);
	bool in_place = blends_in_place(job->to, job->blend);

	if (in_place)
		to = image_rows(job->to, area.x0, area.y0);
	else if (!copy || job->coverage)
		convert_load(to, job->to, area);

	/* Leaves `from` as 0 where nothing is drawn, if the store needs to know. */
	if (job->coverage && copy) {
		kernels.mix_covered(to.data, rows_at(from, 0), job->coverage, width);
		if (lossy)
			kernels.from_a8(scaled.data, 0, job->coverage, 0, width, 1);
		from = scaled;
	} else if (job->coverage) {
		kernels.copy_covered(scaled.data, rows_at(from, 0), job->coverage, width);
		from = scaled;
		combine(to, from, area, job->blend, 255);
	} else if (lossy && job->opacity < 255) {
		combine(scaled, from, area, BLITD_BLEND_COPY, job->opacity);
		from = scaled;
		combine(to, from, area, job->blend, 255);
	} else {
		combine(to, from, area, job->blend, job->opacity);
	}

	if (lossy)
		convert_store_drawn(job->to, area, to, copy && !job->coverage ? NULL : &from);
	else if (!in_place)
		convert_store(job->to, area, to);
}

/* Pieces are taken towards the source, so that an overlap is read before it is written. */
GENERAL void blend_in_pieces(const struct job *job, struct rect area)
{
	int32_t width = rect_width(area), height = rect_height(area);
	int32_t columns = CLAMP(width, 1, PIECE), rows = PIECE / columns;
	bool same = job->from && job->from->data == job->to->data;
	bool upwards = same && area.y0 > job->y, leftwards = same && area.x0 > job->x;
	struct job piece = *job;

	for (int32_t down = 0; down < height; down += rows) {
		int32_t tall = MIN(rows, height - down), y = upwards ? height - down - tall : down;
		for (int32_t along = 0; along < width; along += columns) {
			int32_t wide = MIN(columns, width - along),
					x = leftwards ? width - along - wide : along;
			piece.x = job->x + x;
			piece.y = job->y + y;
			piece.coverage = job->coverage ? job->coverage + x : NULL;
			blend_piece(&piece, rect_at(area.x0 + x, area.y0 + y, wide, tall));
		}
	}
}

static inline void store(const struct image *to, struct rect area, uint32_t pixel)
{
	uint32_t bits = to->format->bits;
	if (bits == 32 || bits == 16) {
		(bits == 32 ? kernels.fill : kernels.fill16)(image_at(to, area.x0, area.y0),
			(ptrdiff_t)to->pitch, rect_width(area), rect_height(area), pixel);
	} else {
		fill_odd_pixels(to, area, pixel);
	}
}

void blend_store(const struct image *to, struct rect area, uint32_t pixel)
{
	store(to, area, pixel);
}

static inline bool replaces(uint32_t color, uint8_t blend)
{
	return blend == BLITD_BLEND_COPY || (blend == BLITD_BLEND_OVER && color >= COLOR_ALPHA);
}

GENERAL void blend_any_color(
	const struct image *to, struct rect area, uint32_t color, uint8_t blend)
{
	if (replaces(color, blend))
		store(to, area, image_pack(to, color));
	else if (color != 0)
		blend_in_pieces(&(struct job){to, .color = color, .blend = blend, .opacity = 255}, area);
}

void blend_color(const struct image *to, struct rect area, uint32_t color, uint8_t blend)
{
	struct rows rows = image_rows(to, area.x0, area.y0);
	int32_t width = rect_width(area), height = rect_height(area);

	if (format_native(to->format) && replaces(color, blend))
		kernels.fill(rows.data, rows.pitch, width, height, color);
	else if (format_native(to->format) && blend == BLITD_BLEND_OVER && color != 0)
		kernels.fill_over(rows.data, rows.pitch, width, height, color);
	else if (to->format == FORMAT(RGB565) && replaces(color, blend))
		kernels.fill16(rows.data, rows.pitch, width, height, color_to_rgb565(color));
	else
		blend_any_color(to, area, color, blend);
}

static bool same_palette(const struct color_table *a, const struct color_table *b)
{
	return a->count == b->count && memcmp(a->colors, b->colors, a->count * sizeof(uint32_t)) == 0;
}

/* Between depths. An index that is too large for the target gives way to the nearest entry. */
GENERAL void copy_indices(
	const struct image *to, struct rect area, const struct image *from, int32_t x, int32_t y)
{
	for (int32_t row = 0; row < rect_height(area); row++) {
		for (int32_t column = 0; column < rect_width(area); column++) {
			uint32_t index = image_read(from, x + column, y + row);
			if (index >> to->format->bits)
				index = image_pack(to, image_widen(from, index));
			image_write(to, area.x0 + column, area.y0 + row, index);
		}
	}
}

/* Does a `copy` at full opacity in one step, if there is one for these formats. */
static inline bool copy_directly(
	const struct image *to, struct rect area, const struct image *from, int32_t x, int32_t y)
{
	if (to->format == from->format) {
		move_pixels(to, area, from, x, y);
	} else if (format_native(to->format)) {
		convert_load(image_rows(to, area.x0, area.y0), from,
			rect_at(x, y, rect_width(area), rect_height(area)));
	} else if (from->format == FORMAT(ARGB8888) ||
		(from->format == FORMAT(XRGB8888) && to->format->red && !to->format->alpha)) {
		convert_store(to, area, image_rows(from, x, y));
	} else if (format_indexed(to->format) && format_indexed(from->format) &&
		same_palette(to->palette, from->palette)) {
		copy_indices(to, area, from, x, y);
	} else {
		return false;
	}
	return true;
}

void blend_image(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t blend, uint8_t opacity)
{
	bool plain_over = blend == BLITD_BLEND_OVER && opacity == 255;

	if (blend != BLITD_BLEND_COPY && opacity == 0)
		return;
	if (from->format == FORMAT(ARGB8888) && to->data != from->data) {
		struct rows target = image_rows(to, area.x0, area.y0), source = image_rows(from, x, y);
		if (blends_in_place(to, blend)) {
			combine(target, source, area, blend, opacity);
			return;
		}
		if (plain_over && to->format == FORMAT(RGB565)) {
			kernels.over_rgb565(target.data, target.pitch, source.data, source.pitch,
				rect_width(area), rect_height(area));
			return;
		}
	}
	/* Not into an indexed image, where `copy` means indices and `over` means colours. */
	if (plain_over && image_opaque(from) && !format_indexed(to->format))
		blend = BLITD_BLEND_COPY;
	if (blend == BLITD_BLEND_COPY && opacity == 255 && copy_directly(to, area, from, x, y))
		return;
	blend_in_pieces(&(struct job){to, from, x, y, .blend = blend, .opacity = opacity}, area);
}

void blend_color_row(const struct image *to, int32_t x, int32_t y, int32_t width, uint32_t color,
	const uint8_t *coverage, uint8_t blend)
{
	if (!coverage) {
		blend_color(to, rect_at(x, y, width, 1), color, blend);
	} else if (blend == BLITD_BLEND_OVER && format_native(to->format)) {
		kernels.mask_over(image_at(to, x, y), 0, coverage, 0, width, 1, color);
	} else {
		struct job job = {to, .coverage = coverage, .color = color, .blend = blend, .opacity = 255};
		blend_in_pieces(&job, rect_at(x, y, width, 1));
	}
}

void blend_row(const struct image *to, int32_t x, int32_t y, int32_t width, const uint32_t *colors,
	const uint8_t *coverage, uint8_t blend)
{
	static const struct color_table no_palette;
	const struct image from = {
		(uint8_t *)colors, (size_t)width * 4, width, 1, FORMAT(ARGB8888), &no_palette};
	if (!coverage) {
		blend_image(to, rect_at(x, y, width, 1), &from, 0, 0, blend, 255);
	} else if (blend == BLITD_BLEND_OVER && format_native(to->format)) {
		kernels.over_covered(image_at(to, x, y), colors, coverage, width);
	} else {
		struct job job = {to, &from, .coverage = coverage, .blend = blend, .opacity = 255};
		blend_in_pieces(&job, rect_at(x, y, width, 1));
	}
}
