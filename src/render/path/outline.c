#include "render/path/outline.h"

#include <string.h>
#include FT_OUTLINE_H

#include "render/path/path.h"
#include "render/path/path_workspace.h"
#include "render/shape/span.h"

/* FreeType's pool holds about 680 cells, and it gives up on a row that needs more. */
#define COLUMN_WIDTH 512

bool outline_init(struct outline *outline, const struct canvas *canvas, struct rect bounds)
{
	outline->bounds = bounds;
	/* The casts serve versions of FreeType that differ in the signs of these. */
	outline->shape = (FT_Outline){
		.points = outline->points,
		.tags = (void *)outline->tags,
		.contours = (void *)outline->contours,
	};
	return !rect_empty(rect_intersect(bounds, canvas->clip)) && raster_smooth_fits(bounds);
}

/* From 24.8 to FreeType's 26.6. */
static FT_Pos narrow(int64_t coord)
{
	return (FT_Pos)((coord + 2) >> 2);
}

static FT_Vector vector_at(const struct outline *outline, struct position point)
{
	return (FT_Vector){narrow(point.x - (int64_t)outline->bounds.x0 * COORD_ONE),
		narrow(point.y - (int64_t)outline->bounds.y0 * COORD_ONE)};
}

void outline_point(struct outline *outline, struct position point)
{
	outline->tags[outline->shape.n_points] = FT_CURVE_TAG_ON;
	outline->points[outline->shape.n_points++] = vector_at(outline, point);
}

/* FreeType would flatten a cubic to within an eighth of a pixel, which shows. These chords stray by
 * a 32nd. */
void outline_arc(struct outline *outline, struct position centre, int64_t radius_x,
	int64_t radius_y, int64_t from, int64_t sweep)
{
	int64_t step = DEGREES(29) / (square_root((uint64_t)MAX(radius_x, radius_y) / COORD_ONE) + 1);
	int64_t chords = radius_x > 0 ? sweep / step + 1 : 0;
	for (int64_t i = 0; i <= chords; i++) {
		struct heading out = heading_at(i ? from + sweep * i / chords : from);
		outline_point(outline,
			(struct position){
				centre.x + trig_scale(radius_x, out.x), centre.y + trig_scale(radius_y, out.y)});
	}
}

void outline_end_contour(struct outline *outline)
{
	outline->contours[outline->shape.n_contours++] = (short)(outline->shape.n_points - 1);
}

void outline_begin_hole(struct outline *outline)
{
	FT_Outline_Reverse(&outline->shape);
}

void outline_line(
	struct outline *outline, struct position from, struct position to, int64_t width, uint8_t cap)
{
	static const FT_Stroker_LineCap caps[] = {
		[BLITD_CAP_BUTT] = FT_STROKER_LINECAP_BUTT,
		[BLITD_CAP_ROUND] = FT_STROKER_LINECAP_ROUND,
		[BLITD_CAP_SQUARE] = FT_STROKER_LINECAP_SQUARE,
	};
	struct workspace *workspace = workspace_get();

	if (workspace_stroke(workspace, vector_at(outline, from), vector_at(outline, to),
			narrow(width / 2), caps[cap]))
		FT_Stroker_Export(workspace->stroker, &outline->shape);
}

struct target {
	const struct canvas *canvas;
	const struct paint *paint;
	int32_t x, y; /* of the outline's origin */
	struct rect drawn;
};

static void paint_spans(int row, int count, const FT_Span *spans, void *data)
{
	struct target *target = data;
	int32_t y = target->y + row;
	uint8_t coverage[COLUMN_WIDTH];

	for (int i = 0; i < count;) {
		int32_t x0 = target->x + spans[i].x, x1 = x0;
		if (spans[i].coverage == 0) {
			i++;
			continue;
		}
		if (spans[i].coverage == 255) {
			x1 += spans[i++].len;
			span_fill(target->canvas, target->paint, y, x0, x1);
		} else {
			do {
				memset(coverage + (x1 - x0), spans[i].coverage, spans[i].len);
				x1 += spans[i++].len;
			} while (i < count && target->x + spans[i].x == x1 && spans[i].coverage % 255);
			span_cover(target->canvas, target->paint, y, x0, x1, coverage);
		}
		target->drawn = rect_union(target->drawn, (struct rect){x0, y, x1, y + 1});
	}
}

struct rect outline_fill(
	struct outline *outline, const struct canvas *canvas, const struct paint *paint)
{
	struct workspace *workspace = workspace_get();
	struct target target = {canvas, paint, outline->bounds.x0, outline->bounds.y0};
	struct rect area =
		rect_move(rect_intersect(outline->bounds, canvas->clip), -target.x, -target.y);

	for (int32_t x = area.x0; x < area.x1; x += COLUMN_WIDTH) {
		FT_Raster_Params params = {
			.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
			.gray_spans = paint_spans,
			.user = &target,
			.clip_box = {x, area.y0, MIN(x + COLUMN_WIDTH, area.x1), area.y1},
		};
		if (FT_Outline_Render(workspace->library, &outline->shape, &params))
			break;
	}
	return target.drawn;
}
