#include "daemon/scene/layout/flow.h"

#include <string.h>

#include "daemon/scene/layout/locate.h"

/* No length is more, so the product of two fits. */
#define LONGEST (INT64_C(1) << 30)
/* Of a budget. */
#define MEASURE_COST 1024
#define ITEM_COST 32
#define MARK_COST 96

#define for_each_member(item, flow) \
	for (struct flow_item * (item) = next_member(flow, 0); (item); \
		(item) = next_member(flow, (size_t)((item) - (flow)->items) + 1))

/* Each step returns false when it has run out of budget, or failed. It is then tried again. */
struct job {
	int64_t *budget;
	struct fault *fault;
	bool failed;
};

static struct flow_item *next_member(const struct flow *flow, size_t index)
{
	while (index < flow->count && !flow->items[index].member)
		index++;
	return index < flow->count ? &flow->items[index] : NULL;
}

static int32_t to_length(int64_t length)
{
	return (int32_t)CLAMP(length, 0, LONGEST);
}

static int32_t or_none(int64_t length)
{
	return length < 0 ? -1 : to_length(length);
}

static struct flow_side side_of(const struct object *object, enum blitd_property id, int32_t scale)
{
	const union slot *value = object_value(object, id);
	if (!value)
		return (struct flow_side){0};
	int64_t offset = number_scale(value->length.offset, scale);
	return (struct flow_side){
		value->length.fraction, (int32_t)CLAMP(offset, -LONGEST, LONGEST), true};
}

static bool same_side(struct flow_side a, struct flow_side b)
{
	return a.set == b.set && a.fraction == b.fraction && a.offset == b.offset;
}

/* A part of a whole that is not known yet counts as unset. */
static int32_t resolve(struct flow_side side, int32_t whole)
{
	if (!side.set || (side.fraction && whole < 0))
		return -1;
	return to_length(number_scale(whole, side.fraction) + side.offset);
}

static struct flow_style style_of(const struct object *object, struct scale scale)
{
	int32_t layout = object_word(object, BLITD_PROPERTY_LAYOUT);
	int32_t padding = to_length(object_scaled(object, BLITD_PROPERTY_PADDING, scale));
	int32_t height = object_fits_content(object)
		? resolve(side_of(object, BLITD_PROPERTY_HEIGHT, scale.y), -1)
		: -1;
	return (struct flow_style){
		.layout = layout,
		.align = object_word(object, BLITD_PROPERTY_ALIGN),
		.justify = object_word(object, BLITD_PROPERTY_JUSTIFY),
		.columns = layout == BLITD_LAYOUT_GRID ? object_word(object, BLITD_PROPERTY_COLUMNS) : 1,
		.gap = to_length(object_scaled(object, BLITD_PROPERTY_GAP, scale)),
		.padding = padding,
		.height = height < 0 ? -1 : to_length(height - 2 * (int64_t)padding),
		.scrolls = object->resource.kind == BLITD_KIND_SCROLL,
		.scale = scale,
	};
}

static int32_t inside(const struct flow *flow, int64_t side)
{
	return to_length(side - 2 * (int64_t)flow->style.padding);
}

static int32_t outside(const struct flow *flow, int64_t side)
{
	return to_length(side + 2 * (int64_t)flow->style.padding);
}

static int64_t gaps(const struct flow *flow, int64_t count)
{
	return MAX(count - 1, 0) * flow->style.gap;
}

/* Sharing out one axis. */

/* What lies along it: the members of a row, or the lines of anything else. */
struct run {
	int64_t count, length;
	int64_t grow, growers_length;
};

static void run_add(struct run *run, int32_t length, int32_t grow)
{
	run->count++;
	run->length += length;
	run->grow += grow;
	run->growers_length += grow ? length : 0;
}

static int64_t spare_room(const struct flow *flow, const struct run *run, int32_t room)
{
	int64_t spare = room - run->length - gaps(flow, run->count);
	return CLAMP(spare, flow->style.scrolls ? 0 : -LONGEST, LONGEST);
}

static int32_t flex(const struct run *run, int64_t spare, int32_t length, int32_t grow)
{
	if (!grow || !(spare >= 0 || run->growers_length))
		return length;
	return to_length(length +
		(spare >= 0 ? spare * grow / MAX(run->grow, NUMBER_ONE)
					: spare * length / run->growers_length));
}

/* The part of the spare room that goes before the one at `index`. */
static int64_t justified(const struct flow *flow, int64_t spare, int64_t index, int64_t count)
{
	switch (flow->style.justify) {
	case BLITD_JUSTIFY_CENTER:
		return spare / 2;
	case BLITD_JUSTIFY_END:
		return spare;
	case BLITD_JUSTIFY_SPACE_BETWEEN:
		return MAX(spare, 0) * index / MAX(count - 1, 1);
	case BLITD_JUSTIFY_SPACE_AROUND:
		return MAX(spare, 0) * (2 * index + 1) / MAX(2 * count, 1);
	case BLITD_JUSTIFY_SPACE_EVENLY:
		return MAX(spare, 0) * (index + 1) / (count + 1);
	default:
		return 0;
	}
}

static int64_t aligned(const struct flow *flow, int64_t spare)
{
	int32_t align = flow->style.align;
	if (align == BLITD_ALIGN_CENTER)
		return spare / 2;
	return align == BLITD_ALIGN_END || align == BLITD_ALIGN_RIGHT ? spare : 0;
}

/* Widths. */

static bool find_natural(struct object *object, struct scale scale, struct job *job);
static bool find_height(struct object *object, struct scale scale, int32_t width, struct job *job);

static int32_t cell_width(const struct flow *flow)
{
	return to_length((flow->width - gaps(flow, flow->style.columns)) / flow->style.columns);
}

/* Before it grows or shrinks in a row. */
static int32_t base_width(const struct flow *flow, const struct flow_item *item)
{
	const struct flow_style *style = &flow->style;
	bool row = style->layout == BLITD_LAYOUT_ROW;
	int32_t room = cell_width(flow);
	if (item->given_width.set)
		return resolve(item->given_width, room);
	if (!row &&
		(item->natural < 0 || style->align == BLITD_ALIGN_STRETCH ||
			style->layout == BLITD_LAYOUT_GRID))
		return room;
	return MAX(row && style->scrolls ? item->natural : MIN(item->natural, room), 0);
}

static bool measure_natural(const struct flow *flow, struct flow_item *item, struct job *job)
{
	struct object *object = item->object;
	const struct object_impl *impl = object_pending_impl(object);
	struct measure measure = {
		resolve(item->given_width, -1), resolve(item->given_height, flow->style.height)};
	if (measure.width < 0 && object_fits_content(object)) {
		if (!find_natural(object, flow->style.scale, job))
			return false;
		measure.width = object_flow(object)->natural;
	} else if (measure.width < 0 && impl->measure) {
		impl->measure(object, flow->style.scale, &measure);
	}
	item->natural = or_none(measure.width);
	return true;
}

static bool measure_height(
	const struct flow *flow, struct flow_item *item, int32_t width, struct job *job)
{
	struct object *object = item->object;
	const struct object_impl *impl = object_pending_impl(object);
	int32_t forced = width == item->natural && !item->given_width.set ? -1 : width;
	struct measure measure = {forced, resolve(item->given_height, flow->style.height)};
	if (measure.height < 0 && object_fits_content(object)) {
		if (!find_height(object, flow->style.scale, width, job))
			return false;
		measure.height = outside(object_flow(object), object_flow(object)->content_height);
	} else if (!item->given_height.set && impl->measure) {
		impl->measure(object, flow->style.scale, &measure);
	}
	item->moved |= forced != item->forced;
	item->forced = forced;
	item->width = width;
	item->height = or_none(measure.height);
	*job->budget -= MEASURE_COST;
	return true;
}

/* Whether it asks for what it did, so that at most its height can have changed. */
static bool keeps_width(
	const struct flow *flow, const struct flow_item *item, const struct flow_item *before)
{
	return flow->content_height >= 0 && item->member && before->member &&
		item->grow == before->grow && same_side(item->given_width, before->given_width) &&
		same_side(item->given_height, before->given_height) &&
		base_width(flow, item) == base_width(flow, before);
}

/* If it still takes the same room, the others need not be looked at. */
static bool measure_again(struct flow *flow, struct flow_item *before, struct job *job)
{
	const struct object *object = before->object;
	struct flow_item item = *before;
	item.stale = false;
	item.member = !object->resource.removed && object_word(object, BLITD_PROPERTY_VISIBLE) &&
		object_word(object, BLITD_PROPERTY_FLOW) && object->resource.kind != BLITD_KIND_CYCLE;
	item.grow = object_word(object, BLITD_PROPERTY_GROW);
	item.given_width = side_of(object, BLITD_PROPERTY_WIDTH, flow->style.scale.x);
	item.given_height = side_of(object, BLITD_PROPERTY_HEIGHT, flow->style.scale.y);
	if (item.member && !measure_natural(flow, &item, job))
		return false;
	if (!keeps_width(flow, &item, before))
		item.width = -1;
	else if (!measure_height(flow, &item, item.width, job))
		return false;
	if (item.member != before->member || item.natural != before->natural)
		flow->natural = -1;
	if ((item.member || before->member) && (item.width < 0 || item.height != before->height))
		flow->content_height = flow->height = -1;
	item.moved |= item.member != before->member;
	flow_range_add(&flow->moved, object->item);
	*before = item;
	*job->budget -= MEASURE_COST;
	return true;
}

static bool catch_up(struct object *object, struct scale scale, struct job *job)
{
	struct flow *flow = object_flow(object);
	job->failed = !flow_tidy(object, job->fault);
	if (job->failed)
		return false;
	struct flow_style style = style_of(object, scale);
	if (memcmp(&style, &flow->style, sizeof(style)) != 0)
		flow_spoil(flow);
	flow->style = style;
	for (struct flow_range *stale = &flow->stale; stale->first < stale->end; stale->first++) {
		struct flow_item *item = &flow->items[stale->first];
		if (item->stale && (*job->budget <= 0 || !measure_again(flow, item, job)))
			return false;
	}
	return true;
}

static bool find_natural(struct object *object, struct scale scale, struct job *job)
{
	struct flow *flow = object_flow(object);
	if (!catch_up(object, scale, job))
		return false;
	if (flow->natural >= 0)
		return true;
	struct run run = {0};
	int64_t widest = 0, columns = flow->style.columns;
	for_each_member (item, flow) {
		run_add(&run, MAX(item->natural, 0), 0);
		widest = MAX(widest, item->natural);
	}
	flow->natural = outside(flow,
		flow->style.layout == BLITD_LAYOUT_ROW ? run.length + gaps(flow, run.count)
											   : widest * columns + gaps(flow, columns));
	*job->budget -= (int64_t)flow->count * ITEM_COST;
	return true;
}

/* Heights. */

/* The members that lie side by side. All of a row is one line. */
struct flow_line {
	struct flow_item *first, *next; /* the second is the first of the next line, or NULL */
	int32_t height, grow;
};

static struct flow_item *member_after(const struct flow *flow, const struct flow_item *item)
{
	return next_member(flow, (size_t)(item - flow->items) + 1);
}

static int32_t height_of(const struct flow_item *item, int32_t whole)
{
	int32_t given = resolve(item->given_height, whole);
	return given < 0 ? item->height : given;
}

static struct flow_line line_from(const struct flow *flow, struct flow_item *first, int32_t whole)
{
	struct flow_line line = {first, first};
	for (int32_t i = 0;
		line.next && (flow->style.layout == BLITD_LAYOUT_ROW || i < flow->style.columns); i++) {
		line.height = MAX(line.height, height_of(line.next, whole));
		line.grow = MAX(line.grow, line.next->grow);
		line.next = member_after(flow, line.next);
	}
	return line;
}

#define for_each_line(each, flow, whole) \
	for (struct flow_line each = line_from(flow, next_member(flow, 0), whole); (each).first; \
		(each) = line_from(flow, (each).next, whole))

static struct run run_of_lines(const struct flow *flow, int32_t whole)
{
	struct run run = {0};
	for_each_line (line, flow, whole)
		run_add(&run, line.height, line.grow);
	return run;
}

static bool find_height(struct object *object, struct scale scale, int32_t width, struct job *job)
{
	struct flow *flow = object_flow(object);
	if (!catch_up(object, scale, job))
		return false;
	if (flow->width == inside(flow, width) && flow->content_height >= 0)
		return true;
	flow->width = inside(flow, width);
	flow->content_height = flow->height = -1;
	struct run run = {0};
	for_each_member (item, flow)
		run_add(&run, base_width(flow, item), item->grow);
	int64_t spare =
		flow->style.layout == BLITD_LAYOUT_ROW ? spare_room(flow, &run, flow->width) : 0;
	for_each_member (item, flow) {
		int32_t own = flex(&run, spare, base_width(flow, item), item->grow);
		if (own != item->width && (*job->budget <= 0 || !measure_height(flow, item, own, job)))
			return false;
	}
	run = run_of_lines(flow, -1);
	flow->content_height = to_length(run.length + gaps(flow, run.count));
	*job->budget -= (int64_t)flow->count * ITEM_COST;
	return true;
}

/* Slots. */

static void set_slot(
	struct flow *flow, struct flow_item *item, int64_t x, int64_t y, int32_t height)
{
	struct flow_slot slot = {(int32_t)CLAMP(x + flow->style.padding, -LONGEST, LONGEST),
		(int32_t)CLAMP(y + flow->style.padding, -LONGEST, LONGEST), item->width, height,
		resolve(item->given_height, flow->height)};
	item->moved |= memcmp(&slot, &item->slot, sizeof(slot)) != 0;
	item->slot = slot;
}

static void place_in_line(
	struct flow *flow, struct flow_item *item, int64_t x, int64_t y, int32_t room)
{
	int32_t height = height_of(item, flow->height);
	if (!item->given_height.set && (height < 0 || flow->style.align == BLITD_ALIGN_STRETCH))
		height = room;
	set_slot(flow, item, x, y + aligned(flow, room - height), height);
}

static void place_row(struct flow *flow)
{
	struct run run = {0};
	for_each_member (item, flow)
		run_add(&run, item->width, 0);
	int64_t spare = spare_room(flow, &run, flow->width), x = 0, index = 0;
	for_each_member (item, flow) {
		place_in_line(flow, item, x + justified(flow, spare, index++, run.count), 0, flow->height);
		x += (int64_t)item->width + flow->style.gap;
	}
}

static void place_line(struct flow *flow, const struct flow_line *line, int64_t y, int32_t height)
{
	if (flow->style.layout == BLITD_LAYOUT_COLUMN) {
		set_slot(flow, line->first, aligned(flow, flow->width - line->first->width), y, height);
		return;
	}
	int64_t x = 0;
	for (struct flow_item *item = line->first; item != line->next;
		item = member_after(flow, item)) {
		place_in_line(flow, item, x, y, height);
		x += (int64_t)cell_width(flow) + flow->style.gap;
	}
}

static void place_lines(struct flow *flow)
{
	const struct run before = run_of_lines(flow, flow->height);
	int64_t to_share = spare_room(flow, &before, flow->height);
	struct run run = {0};
	for_each_line (line, flow, flow->height)
		run_add(&run, flex(&before, to_share, line.height, line.grow), 0);
	int64_t spare = spare_room(flow, &run, flow->height), y = 0, index = 0;
	for_each_line (line, flow, flow->height) {
		int32_t height = flex(&before, to_share, line.height, line.grow);
		place_line(flow, &line, y + justified(flow, spare, index++, run.count), height);
		y += (int64_t)height + flow->style.gap;
	}
}

static enum work outcome(const struct job *job)
{
	return job->failed ? WORK_FAILED : WORK_LEFT;
}

/* Text wraps at the edge of the parent, unless that is a plane without end. */
static int32_t width_within(const struct object *object, const struct parent_box *outer)
{
	const struct object *parent = object_pending_parent(object);
	int32_t natural = object_flow(object)->natural;
	return parent && object_pending_impl(parent)->place
		? natural
		: to_length(MIN(natural, (int64_t)rect_width(outer->area) * COORD_ONE));
}

enum work flow_fit(
	struct object *object, const struct parent_box *outer, int64_t *budget, struct fault *fault)
{
	struct flow *flow = object_flow(object);
	const struct flow_item *item = object_flow_item(object);
	struct measure size = item ? (struct measure){item->slot.width, item->slot.height}
							   : object_given_measure(object, outer->area, outer->scale);
	struct job job = {budget, fault};
	if (size.width < 0 && !find_natural(object, outer->scale, &job))
		return outcome(&job);
	size.width = size.width < 0 ? width_within(object, outer) : to_length(size.width);
	if (!find_height(object, outer->scale, (int32_t)size.width, &job))
		return outcome(&job);
	size.height = size.height < 0 ? outside(flow, flow->content_height) : to_length(size.height);
	flow->size = size;
	return WORK_DONE;
}

enum work flow_place(
	struct object *object, const struct parent_box *inner, int64_t *budget, struct fault *fault)
{
	struct flow *flow = object_flow(object);
	struct measure size = object_fits_content(object)
		? flow->size
		: (struct measure){(int64_t)rect_width(inner->area) * COORD_ONE,
			  (int64_t)rect_height(inner->area) * COORD_ONE};
	struct scale scale = object_fits_content(object) ? flow->style.scale : inner->scale;
	struct job job = {budget, fault};
	if (!find_height(object, scale, to_length(size.width), &job))
		return outcome(&job);
	if (flow->height != inside(flow, size.height)) {
		flow->height = inside(flow, size.height);
		(flow->style.layout == BLITD_LAYOUT_ROW ? place_row : place_lines)(flow);
		flow->moved = (struct flow_range){0, flow->count};
		flow->placings++;
		*budget -= (int64_t)flow->count * 2 * ITEM_COST;
	}
	for (struct flow_range *moved = &flow->moved; moved->first < moved->end; moved->first++) {
		struct flow_item *item = &flow->items[moved->first];
		if (item->moved) {
			object_mark(item->object, DIRTY_LAYOUT | DIRTY_COST);
			*budget -= MARK_COST;
		}
		item->moved = false;
	}
	return WORK_DONE;
}
