/* Arcs and pie slices. */
#include <stdlib.h>

#include "render/path/outline.h"
#include "render/path/path.h"
#include "render/path/stroke.h"

#define TURN DEGREES(360)

/* An arc that runs clockwise. */
struct sector {
	struct ring ring;
	int64_t from, sweep;
	int64_t width, middle; /* of the ring, and the radius halfway across it */
	bool pie, filled;
};

static struct sector sector_of(const struct arc *arc)
{
	int64_t sweep = CLAMP((int64_t)arc->to - arc->from, -TURN, TURN);
	bool filled = arc->pie && arc->stroke == 0;
	int64_t width = filled ? arc->radius : MIN(arc->stroke ? arc->stroke : COORD_ONE, arc->radius);

	return (struct sector){
		.ring = {{arc->x, arc->y}, arc->radius - width, arc->radius},
		.from = arc->from + MIN(sweep, 0),
		.sweep = llabs(sweep),
		.width = width,
		.middle = arc->radius - width / 2,
		.pie = arc->pie,
		.filled = filled,
	};
}

/* Cuts it from the ring with triangles, each of at most a quarter turn. */
static void trace_curve(struct mask *mask, const struct sector *sector)
{
	const int64_t past_any_radius = INT64_C(1) << 32;
	struct position centre = sector->ring.centre;

	for (int64_t done = 0; done < sector->sweep; done += TURN / 4) {
		int64_t end = MIN(done + TURN / 4, sector->sweep);
		const struct position corners[] = {centre,
			position_step(centre, heading_at(sector->from + done), past_any_radius),
			position_step(centre, heading_at(sector->from + end), past_any_radius)};
		mask_convex(mask, corners, LENGTH(corners), &sector->ring);
	}
}

/*
 * The pieces at an end are rounded apart from the curve, so they begin a little way inside it, lest
 * a sample fall between.
 */
static struct position end_of(const struct sector *sector, struct heading out, int64_t inwards)
{
	struct position end = position_step(sector->ring.centre, out, sector->middle);
	return position_step(end, heading_right(out), inwards);
}

static void trace_sector(struct mask *mask, const void *shape, const struct paint *paint)
{
	const struct sector *sector = shape;

	if (sector->sweep == TURN) {
		mask_ring(mask, &sector->ring);
		return;
	}
	trace_curve(mask, sector);
	if (sector->filled)
		return;

	const struct nib nib = nib_of(mask, sector->width, paint);
	struct heading first = heading_at(sector->from);
	struct heading last = heading_at(sector->from + sector->sweep);
	struct position centre = sector->ring.centre;
	struct position start = end_of(sector, first, 2), end = end_of(sector, last, -2);
	if (sector->pie) {
		stroke_join(&nib, centre, heading_back(last), first);
		stroke_segment(&nib, centre, start, first);
		stroke_join(&nib, start, first, heading_right(first));
		stroke_join(&nib, end, heading_right(last), heading_back(last));
		stroke_segment(&nib, end, centre, heading_back(last));
	} else {
		stroke_cap(&nib, start, heading_back(heading_right(first)));
		stroke_cap(&nib, end, heading_right(last));
	}
}

static struct rect pixels_near(struct position at, int64_t reach)
{
	return pixels_under(at.x - reach, at.y - reach, at.x + reach, at.y + reach);
}

struct rect raster_arc_bounds(const struct arc *arc, const struct paint *paint)
{
	if (arc->radius <= 0 || arc->stroke < 0)
		return (struct rect){0};

	struct sector sector = sector_of(arc);
	struct position centre = sector.ring.centre;
	if (sector.sweep == TURN)
		return pixels_near(centre, arc->radius);

	/* The path's extremes are its ends, and the quarter hours that it passes. */
	int64_t radius = sector.filled ? arc->radius : sector.middle;
	int64_t reach =
		4 + (sector.filled ? 0 : stroke_reach(sector.width, paint, !arc->pie, arc->pie));
	int64_t end = sector.from + sector.sweep;
	struct rect bounds = arc->pie ? pixels_near(centre, reach) : (struct rect){0};
	for (int64_t angle = sector.from;; angle = MIN(angle, end)) {
		struct position at = position_step(centre, heading_at(angle), radius);
		bounds = rect_union(bounds, pixels_near(at, reach));
		if (angle == end)
			return bounds;
		angle += TURN / 4 - (angle % TURN + TURN) % (TURN / 4);
	}
}

struct rect raster_arc(
	const struct canvas *canvas, const struct arc *arc, const struct paint *paint)
{
	struct rect bounds = raster_arc_bounds(arc, paint);
	if (rect_empty(bounds))
		return bounds;

	struct sector sector = sector_of(arc);
	if (paint_is_smooth(paint) && sector.sweep == TURN) {
		struct rounded disc = rounded_ellipse(arc->x, arc->y, arc->radius, arc->radius);
		return raster_smooth_rounded(canvas, &disc, (int32_t)sector.width, paint);
	}
	/* Chords would turn the caps of a stroke, and a vast circle needs too many. */
	if (!paint_is_smooth(paint) || arc->radius > BLITD_MAX_SMOOTH / 2 * COORD_ONE || !sector.filled)
		return mask_draw(canvas, bounds, trace_sector, &sector, paint);

	struct outline outline;
	if (!outline_init(&outline, canvas, bounds))
		return (struct rect){0};
	outline_point(&outline, sector.ring.centre);
	outline_arc(&outline, sector.ring.centre, arc->radius, arc->radius, sector.from, sector.sweep);
	outline_end_contour(&outline);
	return outline_fill(&outline, canvas, paint);
}
