/*
 * The general way is to load a piece of each image as premultiplied ARGB, blend, and store. Common
 * cases skip the steps that they do not need, down to a single call of a kernel.
 */
#include "pixel/blend.h"

#include <string.h>

#include "pixel/format.h"

/* Pixels in a piece. Two pieces fit the first-level cache with room to spare. */
#define PIECE 1024

/* Part of an image, whose rows may run upwards. */
struct rows {
	uint8_t *data;
	ptrdiff_t pitch;
	const struct wire_format *format;
};

struct job {
	struct rows to, from;
	int32_t width, height;
	uint32_t color;
	uint8_t blend, opacity;
	bool solid; /* the source is `color`, and `from` is never read */
	bool in_place; /* each row overlaps its own source */
};

static struct rows rows_at(const struct image *image, int32_t x, int32_t y)
{
	return (struct rows){image_at(image, x, y), (ptrdiff_t)image->pitch, image->format};
}

static struct rows rows_move(struct rows rows, ptrdiff_t x, ptrdiff_t y)
{
	rows.data += y * rows.pitch + x * (ptrdiff_t)rows.format->bits / 8;
	return rows;
}

static struct rows rows_flip(struct rows rows, int32_t height)
{
	return (struct rows){rows_move(rows, 0, height - 1).data, -rows.pitch, rows.format};
}

static void run(blit_kernel *kernel, struct rows to, struct rows from, const struct job *job)
{
	kernel(to.data, to.pitch, from.data, from.pitch, job->width, job->height);
}

/* `to` is in a native format, and `from` is ARGB. */
static inline void combine(struct rows to, struct rows from, const struct job *job)
{
	bool over = job->blend == BLITD_BLEND_OVER;
	if (job->opacity == 255) {
		run(over ? kernels.over : kernels.copy, to, from, job);
	} else {
		fade_kernel *kernel = over ? kernels.over_faded : kernels.copy_faded;
		kernel(to.data, to.pitch, from.data, from.pitch, job->width, job->height, job->opacity);
	}
}

static void blend_piece(const struct job *job)
{
	_Alignas(64) uint32_t source[PIECE], target[PIECE];
	ptrdiff_t pitch = (ptrdiff_t)job->width * 4;
	struct rows to = job->to, from = job->from;

	if (!job->solid && (from.format != FORMAT(ARGB8888) || job->in_place)) {
		from = (struct rows){(uint8_t *)source, pitch, FORMAT(ARGB8888)};
		run(format_load(job->from.format), from, job->from, job);
	}
	if (!format_native(to.format)) {
		to = (struct rows){(uint8_t *)target, pitch, FORMAT(ARGB8888)};
		if (job->blend != BLITD_BLEND_COPY)
			run(format_load(job->to.format), to, job->to, job);
	}
	if (job->solid)
		kernels.fill_over(to.data, to.pitch, job->width, job->height, job->color);
	else
		combine(to, from, job);
	if (!format_native(job->to.format))
		run(format_store(job->to.format), job->to, to, job);
}

static void blend_in_pieces(const struct job *job)
{
	int32_t width = MIN(job->width, PIECE), height = PIECE / width;
	bool leftwards = job->in_place && job->to.data > job->from.data;
	struct job piece = *job;

	for (int32_t y = 0; y < job->height; y += height) {
		piece.height = MIN(height, job->height - y);
		for (int32_t done = 0; done < job->width; done += width) {
			piece.width = MIN(width, job->width - done);
			int32_t x = leftwards ? job->width - done - piece.width : done;
			piece.to = rows_move(job->to, x, y);
			piece.from = rows_move(job->from, x, y);
			blend_piece(&piece);
		}
	}
}

static void move_in_place(const struct job *job)
{
	size_t size = (size_t)job->width * job->to.format->bits / 8;
	for (int32_t y = 0; y < job->height; y++)
		memmove(rows_move(job->to, 0, y).data, rows_move(job->from, 0, y).data, size);
}

/* The kernel that turns one format into another, if they are the same or either is native. */
static blit_kernel *converter(const struct wire_format *to, const struct wire_format *from)
{
	if (to == from)
		return format_copy(to);
	return format_native(to) ? format_load(from) : format_store(to);
}

void blend_color(const struct image *to, struct rect area, uint32_t color, uint8_t blend)
{
	struct rows rows = rows_at(to, area.x0, area.y0);
	int32_t width = rect_width(area), height = rect_height(area);

	if (blend == BLITD_BLEND_COPY || color >= COLOR_ALPHA) {
		uint32_t pixel = format_pack(to->format, color);
		format_fill(to->format)(rows.data, rows.pitch, width, height, pixel);
	} else if (color == 0) {
		return;
	} else if (format_native(to->format)) {
		kernels.fill_over(rows.data, rows.pitch, width, height, color);
	} else {
		blend_in_pieces(&(struct job){
			.to = rows,
			.from = rows,
			.width = width,
			.height = height,
			.color = color,
			.blend = blend,
			.solid = true,
		});
	}
}

void blend_image(const struct image *to, struct rect area, const struct image *from, int32_t x,
	int32_t y, uint8_t blend, uint8_t opacity)
{
	if (blend == BLITD_BLEND_OVER && opacity == 0)
		return;
	if (blend == BLITD_BLEND_OVER && opacity == 255 && image_opaque(from))
		blend = BLITD_BLEND_COPY;

	struct job job = {
		.to = rows_at(to, area.x0, area.y0),
		.from = rows_at(from, x, y),
		.width = rect_width(area),
		.height = rect_height(area),
		.blend = blend,
		.opacity = opacity,
		.in_place = to->data == from->data && area.y0 == y,
	};
	if (to->data == from->data && area.y0 > y) {
		job.to = rows_flip(job.to, job.height);
		job.from = rows_flip(job.from, job.height);
	}

	bool copy = blend == BLITD_BLEND_COPY && opacity == 255;
	bool direct = to->format == from->format || format_native(to->format) ||
		(format_native(from->format) && image_opaque(to));
	if (copy && job.in_place)
		move_in_place(&job);
	else if (copy && direct)
		run(converter(to->format, from->format), job.to, job.from, &job);
	else if (format_native(to->format) && from->format == FORMAT(ARGB8888) && !job.in_place)
		combine(job.to, job.from, &job);
	else
		blend_in_pieces(&job);
}
