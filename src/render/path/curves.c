#include "render/path/curves.h"

#include <stdlib.h>

#include "render/path/path_workspace.h"
#include "render/path/stroke.h"

/* How far a chord may stray from its curve. */
#define TOLERANCE (COORD_ONE / 32)
/* Of one curve. With END_SHARE, it keeps the sums of point_on() within 64 bits. */
#define MAX_CHORDS 256
/* Caps and joins follow the chord at a curve's end, so a stroke has one this many times shorter. */
#define END_SHARE 4
/* Rounding would turn a chord that is shorter than this. */
#define SHORTEST_END (COORD_ONE / 4)

static struct position position_of(const struct step *step)
{
	return (struct position){step->x, step->y};
}

static int64_t bend_at(const struct step *middle)
{
	int64_t x = llabs(middle[-1].x - 2 * (int64_t)middle->x + middle[1].x);
	int64_t y = llabs(middle[-1].y - 2 * (int64_t)middle->y + middle[1].y);
	return MAX(x, y) + MIN(x, y) / 2;
}

/* Wang's formula. A curve is given as the step before it, which its own three follow. */
static int64_t chords_of(const struct step *curve)
{
	int64_t bend = MAX(bend_at(curve + 1), bend_at(curve + 2));
	return MIN((int64_t)square_root((uint64_t)(bend * 3 / 4 / TOLERANCE)) + 1, MAX_CHORDS);
}

/* At `part` over `whole` of the way. */
static struct position point_on(const struct step *curve, int64_t part, int64_t whole)
{
	const int64_t rest = whole - part, total = whole * whole * whole;
	const int64_t weights[] = {
		rest * rest * rest, 3 * rest * rest * part, 3 * rest * part * part, part * part * part};
	/* Counting from the lowest coordinate makes every division round the same way. */
	struct position sum = {total / 2, total / 2};
	for (size_t i = 0; i < LENGTH(weights); i++) {
		sum.x += weights[i] * ((int64_t)curve[i].x - INT32_MIN);
		sum.y += weights[i] * ((int64_t)curve[i].y - INT32_MIN);
	}
	return (struct position){sum.x / total + INT32_MIN, sum.y / total + INT32_MIN};
}

static bool check_order(const struct curves *curves, struct fault *fault)
{
	bool begun = false;
	size_t controls = 0;
	for (size_t i = 0; i < curves->count; i++) {
		uint32_t role = (uint32_t)curves->steps[i].role;
		if (role >= WIRE_STEP_COUNT)
			return FAIL(fault, BLITD_ERROR_INVALID, "steps",
				"step %zu is of the unknown kind %u; use 0 to %d", i + 1, role,
				WIRE_STEP_COUNT - 1);
		if (!begun && role != BLITD_STEP_MOVE)
			return FAIL(fault, BLITD_ERROR_INVALID, "steps",
				"step %zu is in no subpath; put a move before it", i + 1);
		begun = role != BLITD_STEP_CLOSE;
		controls = role == BLITD_STEP_CURVE ? controls + 1 : 0;
		if (controls % 3 &&
			(i + 1 == curves->count || curves->steps[i + 1].role != BLITD_STEP_CURVE))
			return FAIL(fault, BLITD_ERROR_INVALID, "steps",
				"a curve breaks off at step %zu; send three steps for each", i + 1);
	}
	return true;
}

bool curves_check(const struct curves *curves, struct fault *fault)
{
	if (curves->count <= BLITD_MAX_POINTS && !check_order(curves, fault))
		return false;
	return (curves->count <= BLITD_MAX_POINTS && curves_point_count(curves) <= BLITD_MAX_POINTS) ||
		FAIL(fault, BLITD_ERROR_LIMIT, "steps",
			"it takes more than %d points to draw; split it into several paths", BLITD_MAX_POINTS);
}

size_t curves_point_count(const struct curves *curves)
{
	size_t count = 0;
	for (size_t i = 0; i < curves->count; i++) {
		bool curved = curves->steps[i].role == BLITD_STEP_CURVE;
		count += curved ? (size_t)chords_of(&curves->steps[i - 1]) + 2 : 1;
		i += curved ? 2 : 0;
	}
	return count;
}

struct rect curves_bounds(const struct curves *curves, const struct paint *paint)
{
	if (curves->count == 0 || curves->stroke < 0)
		return (struct rect){0};
	struct position low = position_of(curves->steps), high = low;
	for (const struct step *step = curves->steps; step < curves->steps + curves->count; step++) {
		low = (struct position){MIN(low.x, step->x), MIN(low.y, step->y)};
		high = (struct position){MAX(high.x, step->x), MAX(high.y, step->y)};
	}
	int64_t reach = curves->stroke ? stroke_reach(curves->stroke, paint, true, true) : 0;
	return pixels_under(low.x - reach, low.y - reach, high.x + reach, high.y + reach);
}

struct flattener {
	struct workspace *workspace;
	size_t count;
	bool strokes;
};

static void add_point(struct flattener *flattener, struct position point, uint8_t marks)
{
	struct workspace *workspace = flattener->workspace;
	workspace->points[2 * flattener->count] = (int32_t)point.x;
	workspace->points[2 * flattener->count + 1] = (int32_t)point.y;
	workspace->marks[flattener->count++] = marks;
}

static void add_point_near(
	struct flattener *flattener, struct position point, const struct step *end)
{
	if (flattener->strokes && llabs(point.x - end->x) + llabs(point.y - end->y) >= SHORTEST_END)
		add_point(flattener, point, POINT_IN_CURVE);
}

static void add_curve(struct flattener *flattener, const struct step *curve)
{
	int64_t chords = chords_of(curve), fine = chords * END_SHARE;
	add_point_near(flattener, point_on(curve, 1, fine), &curve[0]);
	for (int64_t i = 1; i < chords; i++)
		add_point(flattener, point_on(curve, i, chords), POINT_IN_CURVE);
	add_point_near(flattener, point_on(curve, fine - 1, fine), &curve[3]);
	add_point(flattener, position_of(&curve[3]), 0);
}

struct path curves_flatten(const struct curves *curves)
{
	struct workspace *workspace = workspace_get();
	struct flattener flattener = {workspace, 0, curves->stroke != 0};
	for (size_t i = 0; i < curves->count; i++) {
		const struct step *step = &curves->steps[i];
		i += step->role == BLITD_STEP_CURVE ? 2 : 0;
		bool ends = i + 1 == curves->count || curves->steps[i + 1].role == BLITD_STEP_MOVE;
		/* As in SVG, a move alone draws nothing, not even caps. */
		if (step->role == BLITD_STEP_MOVE && ends)
			continue;
		if (step->role == BLITD_STEP_CURVE)
			add_curve(&flattener, step - 1);
		else if (step->role != BLITD_STEP_CLOSE)
			add_point(&flattener, position_of(step), 0);
		if (ends)
			workspace->marks[flattener.count - 1] |=
				POINT_LAST | (step->role == BLITD_STEP_CLOSE ? POINT_CLOSES : 0);
	}
	return (struct path){
		workspace->points, flattener.count, !curves->stroke, curves->stroke, workspace->marks};
}
