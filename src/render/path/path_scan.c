/* Scans polygons and rings into a mask. */
#include <stdlib.h>
#include <string.h>

#include "render/path/path.h"
#include "render/path/path_workspace.h"

/*
 * a × b / c rounded up, with what the product lacks of that. a ≥ 0, c > 0, and all are below 2^40.
 */
static int64_t scale_up(int64_t a, int64_t b, int64_t c, int64_t *lack)
{
	int64_t quotient = 0, rest = (a & 0xfffff) * b;

	if (a >> 20) {
		int64_t high = (a >> 20) * b;
		quotient = high / c * (1 << 20);
		rest += high % c * (1 << 20);
	}
	int64_t part = rest / c + (rest % c > 0);
	*lack = part * c - rest;
	return quotient + part;
}

/* Finds the rows that an edge crosses, and returns whether there are any. */
static bool edge_init(
	struct edge *edge, const struct mask *mask, struct position from, struct position to)
{
	edge->row = mask_row(mask, MIN(from.y, to.y));
	edge->end = mask_row(mask, MAX(from.y, to.y));
	edge->winding = from.y < to.y ? 1 : -1;
	return edge->row < edge->end;
}

/* Puts it on the first of them. */
static void edge_start(
	struct edge *edge, const struct mask *mask, struct position from, struct position to)
{
	struct position top = from.y < to.y ? from : to;
	int64_t width = (to.x - from.x) * edge->winding;

	edge->height = llabs(to.y - from.y);
	edge->x = top.x + scale_up(mask_y(mask, edge->row) - top.y, width, edge->height, &edge->lack);
	edge->step = scale_up(COORD_ONE >> mask->shift, width, edge->height, &edge->step_lack);
}

/* Returns the first sample at or right of the edge, and moves down a row. */
static inline int32_t edge_advance(struct edge *edge, const struct mask *mask)
{
	int32_t column = mask_column(mask, edge->x);
	bool carry = edge->lack + edge->step_lack >= edge->height;

	edge->x += edge->step - carry;
	edge->lack += edge->step_lack - (carry ? edge->height : 0);
	edge->row++;
	return column;
}

/* The samples of a row that lie in a circle; if there are none, both ends are at its centre. */
static void chord(const struct mask *mask, int32_t row, struct position centre, int64_t radius,
	int32_t ends[static 2])
{
	int64_t dy = llabs(mask_y(mask, row) - centre.y);

	if (dy >= radius) {
		ends[0] = ends[1] = mask_column(mask, centre.x);
		return;
	}
	int64_t half = square_root((uint64_t)(radius * radius - dy * dy - 1));
	ends[0] = mask_column(mask, centre.x - half);
	ends[1] = mask_column(mask, centre.x + half + 1);
}

static void set_in_ring(
	struct mask *mask, int32_t row, int32_t first, int32_t end, const struct ring *ring)
{
	int32_t outer[2], inner[2];

	chord(mask, row, ring->centre, ring->outer, outer);
	chord(mask, row, ring->centre, ring->inner, inner);
	mask_set(mask, row, MAX(first, outer[0]), MIN(end, inner[0]));
	mask_set(mask, row, MAX(first, inner[1]), MIN(end, outer[1]));
}

void mask_ring(struct mask *mask, const struct ring *ring)
{
	if (mask_misses(mask, ring->centre, ring->centre, ring->outer))
		return;

	int32_t end = mask_row(mask, ring->centre.y + ring->outer);
	for (int32_t row = mask_row(mask, ring->centre.y - ring->outer); row < end; row++)
		set_in_ring(mask, row, 0, mask->columns, ring);
}

void mask_convex(
	struct mask *mask, const struct position *corners, size_t count, const struct ring *ring)
{
	int32_t lefts[MASK_ROWS], rights[MASK_ROWS];
	int32_t first = mask->rows, end = 0;

	for (size_t i = 0; i < count; i++) {
		int32_t row = mask_row(mask, corners[i].y);
		first = MIN(first, row);
		end = MAX(end, row);
	}
	for (int32_t row = first; row < end; row++) {
		lefts[row] = mask->columns;
		rights[row] = 0;
	}
	for (size_t i = 0, before = count - 1; i < count; before = i++) {
		struct edge edge;
		if (!edge_init(&edge, mask, corners[before], corners[i]))
			continue;
		edge_start(&edge, mask, corners[before], corners[i]);
		for (int32_t row = MAX(edge.row, first); row < MIN(edge.end, end); row++) {
			int32_t column = edge_advance(&edge, mask);
			lefts[row] = MIN(lefts[row], column);
			rights[row] = MAX(rights[row], column);
		}
	}
	for (int32_t row = first; row < end; row++) {
		if (ring && lefts[row] < rights[row])
			set_in_ring(mask, row, lefts[row], rights[row], ring);
		else
			mask_set(mask, row, lefts[row], rights[row]);
	}
}

/* What happens to a polygon at a row. */
struct row_start {
	int32_t edges; /* the list of those that begin */
	int32_t winding; /* the change left of the strip, where edges need not be followed */
};

static void gather_edges(struct mask *mask, const struct path *path, struct row_start *starts)
{
	int32_t kept = 0;

	for (size_t i = 0, first = 0; i < path->count; i++) {
		bool last = path->marks ? path->marks[i] & POINT_LAST : i + 1 == path->count;
		struct position from = position_at(path->points, i);
		struct position to = position_at(path->points, last ? first : i + 1);
		first = last ? i + 1 : first;
		struct edge edge;
		if (MAX(from.y, to.y) < mask->low.y || MIN(from.y, to.y) > mask->high.y ||
			MIN(from.x, to.x) >= mask->high.x || !edge_init(&edge, mask, from, to))
			continue;
		if (MAX(from.x, to.x) <= mask->low.x) {
			starts[edge.row].winding += edge.winding;
			starts[edge.end].winding -= edge.winding;
			continue;
		}
		edge_start(&edge, mask, from, to);
		edge.next = starts[edge.row].edges;
		mask->workspace->edges[kept++] = edge;
		starts[edge.row].edges = kept;
	}
}

/* Notes where a list of edges crosses this row, and moves those that go on to the list `rest`. */
static void cross_row(struct mask *mask, int32_t list, int32_t *rest)
{
	struct workspace *workspace = mask->workspace;

	while (list) {
		struct edge *edge = &workspace->edges[list - 1];
		int32_t column = edge_advance(edge, mask), next = edge->next;
		if (column < mask->columns) {
			workspace->windings[column] += edge->winding;
			workspace->crossed[column >> 6] |= UINT64_C(1) << (column & 63);
		}
		if (edge->row < edge->end) {
			edge->next = *rest;
			*rest = list;
		}
		list = next;
	}
}

/* The crossings lie in order already, so nothing is sorted however many edges there are. */
static void fill_row(struct mask *mask, int32_t row, int32_t winding, int32_t inside_bits)
{
	struct workspace *workspace = mask->workspace;
	int32_t start = 0;

	for (int32_t word = 0; word < mask->stride; word++) {
		for (uint64_t *bits = &workspace->crossed[word]; *bits; *bits &= *bits - 1) {
			int32_t column = word * 64 + __builtin_ctzll(*bits);
			if (winding & inside_bits)
				mask_set(mask, row, start, column);
			start = column;
			winding += workspace->windings[column];
			workspace->windings[column] = 0;
		}
	}
	if (winding & inside_bits)
		mask_set(mask, row, start, mask->columns);
}

void mask_polygon(struct mask *mask, const struct path *path, bool even_odd)
{
	struct row_start starts[MASK_ROWS + 1];
	int32_t active = 0, winding = 0;

	memset(starts, 0, (mask->rows + 1) * sizeof(starts[0]));
	gather_edges(mask, path, starts);
	for (int32_t row = 0; row < mask->rows; row++) {
		int32_t rest = 0;
		cross_row(mask, active, &rest);
		cross_row(mask, starts[row].edges, &rest);
		active = rest;
		winding += starts[row].winding;
		fill_row(mask, row, winding, even_odd ? 1 : ~0);
	}
}
