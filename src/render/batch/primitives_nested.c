/* The primitives that stand for others: runs, and gradients. */
#include <stdlib.h>
#include <string.h>

#include "render/batch/elements.h"
#include "render/batch/fills.h"
#include "render/batch/primitives.h"
#include "render/shape/gradient.h"
#include "render/shape/span.h"
#include "util/trig.h"

/* A run, seen as single primitives. */
struct run {
	uint32_t opcode; /* of each */
	const struct wire_paint *paint;
	int32_t stroke;
	const int32_t *values;
	size_t words, stride; /* in all, and of an entry */
};

/* `pixel`, `line` and `rect` are all the start of this. */
struct __attribute__((may_alias)) run_entry {
	uint32_t header;
	struct wire_paint paint;
	int32_t values[4];
	int32_t stroke;
};

_Static_assert(offsetof(struct run_entry, stroke) == offsetof(struct primitive_line, stroke) &&
		offsetof(struct run_entry, stroke) == offsetof(struct primitive_rect, stroke),
	"an entry is laid out as the primitive that it stands for");

static struct run run_of(const void *primitive)
{
	const struct primitive_pixels *pixels = primitive;
	const struct primitive_lines *lines = primitive;
	const struct primitive_rects *rects = primitive;
	uint32_t opcode = wire_primitive_opcode(pixels->header);
	size_t words = (wire_primitive_size(pixels->header) - wire_primitives[opcode].struct_size) / 4;

	if (opcode == WIRE_PRIMITIVE_PIXELS)
		return (struct run){WIRE_PRIMITIVE_PIXEL, &pixels->paint, 0, pixels->points, words, 2};
	if (opcode == WIRE_PRIMITIVE_LINES)
		return (struct run){
			WIRE_PRIMITIVE_LINE, &lines->paint, lines->stroke, lines->ends, words, 4};
	return (struct run){WIRE_PRIMITIVE_RECT, &rects->paint, rects->stroke, rects->rects, words, 4};
}

static inline struct run_entry entry_at(const struct run *run, size_t index)
{
	const int32_t *values = run->values + index * run->stride;
	return (struct run_entry){
		.header = wire_primitive_header(run->opcode, sizeof(struct run_entry)),
		.paint = *run->paint,
		.values = {values[0], values[1], values[run->stride - 2], values[run->stride - 1]},
		.stroke = run->stroke,
	};
}

static bool check_run(void *primitive, const struct checker *checker)
{
	struct run run = run_of(primitive);
	if (run.words % run.stride) {
		const struct wire_message *message =
			&wire_primitives[wire_primitive_opcode(*(const uint32_t *)primitive)];
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED,
			message->fields[message->field_count - 1].name,
			"its %zu coordinates end partway through a %s; send %zu for each", run.words,
			wire_primitives[run.opcode].name, run.stride);
	}
	if (!check_paint(primitive, checker))
		return false;

	/* Only a smooth entry has a limit of its own. */
	if (!is_smooth(primitive))
		return true;
	for (size_t i = 0; i < run.words / run.stride; i++) {
		struct run_entry entry = entry_at(&run, i);
		if (!primitive_ops[run.opcode]->check(&entry, checker))
			return false;
	}
	return true;
}

static bool run_entries(const void *primitive, struct runner *runner, const struct rect *clip,
	struct batch_progress *progress)
{
	struct run run = run_of(primitive);
	size_t count = run.words / run.stride;

	while (progress->element < count) {
		struct run_entry entry = entry_at(&run, progress->element);
		size_t filled = 0;
		if (run.opcode == WIRE_PRIMITIVE_RECT && progress->rows == 0)
			filled = fills_of_run(primitive, progress->element, count, runner, clip);
		if (filled)
			progress->element += (uint32_t)filled;
		else if (primitive_run(&entry, runner, clip, progress))
			*progress = (struct batch_progress){.element = progress->element + 1};
		if (runner->budget <= 0)
			break;
	}
	return progress->element == count;
}

static bool check_stops(
	const struct primitive_gradient *gradient, size_t words, struct fault *fault)
{
	if (gradient->stop_count < 1 || gradient->stop_count > BLITD_MAX_STOPS) {
		return FAIL(fault, BLITD_ERROR_INVALID, "stop_count", "it has %u stops; give from 1 to %u",
			gradient->stop_count, BLITD_MAX_STOPS);
	}
	if (words <= 2 * (size_t)gradient->stop_count) {
		return FAIL(fault, BLITD_ERROR_MALFORMED, "words",
			"it ends after %zu words; send 2 for each stop, then a primitive", words);
	}
	uint32_t least = 0;
	for (size_t i = 0; i < gradient->stop_count; i++) {
		uint32_t offset = gradient->words[2 * i];
		if (offset < least || offset > NUMBER_ONE) {
			return FAIL(fault, BLITD_ERROR_INVALID, "words",
				"stop %zu is at %g; give the stops in order, from 0 to 1", i + 1,
				(int32_t)offset / (double)NUMBER_ONE);
		}
		least = offset;
	}
	return true;
}

static bool is_painted(uint32_t opcode)
{
	return opcode < WIRE_PRIMITIVE_COUNT && wire_primitives[opcode].field_count > 0 &&
		strcmp(wire_primitives[opcode].fields[0].name, "color") == 0;
}

static bool check_gradient(void *primitive, const struct checker *checker)
{
	struct primitive_gradient *gradient = primitive;
	size_t words = (wire_primitive_size(gradient->header) - sizeof(*gradient)) / 4;
	if (!check_stops(gradient, words, checker->fault))
		return false;

	size_t stop_words = 2 * (size_t)gradient->stop_count, room = 4 * (words - stop_words);
	uint32_t *inner = gradient->words + stop_words;
	if (!is_painted(wire_primitive_opcode(*inner))) {
		return FAIL(checker->fault, BLITD_ERROR_INVALID, "words",
			"primitive %u has no colour for a gradient to replace; give a shape",
			wire_primitive_opcode(*inner));
	}
	if (wire_primitive_size(*inner) < room) {
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, "words",
			"%zu bytes follow its primitive; send a gradient for each primitive",
			room - wire_primitive_size(*inner));
	}
	if (!primitive_check(inner, room, checker))
		return false;
	return !(wire_paint_of(inner)->style & BLITD_STYLE_INDEX) ||
		FAIL(checker->fault, BLITD_ERROR_INVALID, "style",
			"a shape cannot have both a gradient and an index; leave one out");
}

_Static_assert(sizeof(struct primitive_radial) == sizeof(struct primitive_gradient),
	"both are read through one struct");

static int64_t radius_of(const struct primitive_gradient *wire)
{
	uint64_t dx = (uint64_t)MIN(llabs((int64_t)wire->x1 - wire->x0), INT32_MAX);
	uint64_t dy = (uint64_t)MIN(llabs((int64_t)wire->y1 - wire->y0), INT32_MAX);
	return square_root(dx * dx + dy * dy);
}

static void read_gradient(const struct primitive_gradient *wire, struct gradient *gradient)
{
	const uint32_t *words = wire->words;
	if (wire_primitive_opcode(wire->header) == WIRE_PRIMITIVE_RADIAL)
		gradient_init_radial(gradient, wire->x0, wire->y0, radius_of(wire));
	else
		gradient_init(gradient, wire->x0, wire->y0, wire->x1, wire->y1);
	for (uint32_t i = 0; i < wire->stop_count; i++, words += 2)
		gradient_add_stop(gradient, (int32_t)words[0], color_premultiply(words[1]));
}

/* The primitive that a gradient colours, or any other itself. */
static const uint32_t *shape_of(const void *primitive)
{
	const struct primitive_gradient *wire = primitive;
	return primitive_is_gradient(primitive) ? wire->words + 2 * (size_t)wire->stop_count
											: primitive;
}

static bool run_gradient(const void *primitive, struct runner *runner, const struct rect *clip,
	struct batch_progress *progress)
{
	struct gradient gradient;
	read_gradient(primitive, &gradient);
	runner->gradient = &gradient;
	bool done = primitive_run(shape_of(primitive), runner, clip, progress);
	runner->gradient = NULL;
	return done;
}

const struct primitive_ops pixels_ops = {.check = check_run, .run = run_entries};
const struct primitive_ops lines_ops = {.check = check_run, .run = run_entries};
const struct primitive_ops rects_ops = {.check = check_run, .run = run_entries};
const struct primitive_ops gradient_ops = {.check = check_gradient, .run = run_gradient};

static const struct primitive_ops *ops_of(const uint32_t *primitive)
{
	return primitive_ops[wire_primitive_opcode(*primitive)];
}

size_t element_count(const void *primitive)
{
	const struct primitive_ops *ops = ops_of(shape_of(primitive));
	if (ops->run != run_entries)
		return ops->draw || ops->run;
	struct run run = run_of(shape_of(primitive));
	return run.words / run.stride;
}

/* The element as a plain primitive, which may lie in `entry`. */
static const uint32_t *single_of(const struct element *element, struct run_entry *entry)
{
	const uint32_t *shape = shape_of(element->primitive);
	if (ops_of(shape)->run != run_entries)
		return shape;
	struct run run = run_of(shape);
	*entry = entry_at(&run, element->number);
	return &entry->header;
}

struct rect element_bounds(const struct element *element)
{
	struct run_entry entry;
	const uint32_t *single = single_of(element, &entry);
	return ops_of(single)->bounds(single, &(struct runner){.images = &element->source});
}

int64_t element_cost(const struct element *element, int64_t scale, int64_t screen)
{
	struct run_entry entry;
	return single_cost(element, single_of(element, &entry), scale, screen);
}

bool element_clears(const struct element *element)
{
	return ops_of(shape_of(element->primitive)) == &clear_ops;
}

bool element_clears_opaquely(const struct element *element)
{
	if (ops_of(element->primitive) != &clear_ops)
		return false;
	struct paint paint = paint_of(element->primitive, &(struct runner){0});
	return paint_replaces(&paint);
}

bool element_is_text(const struct element *element)
{
	return ops_of(shape_of(element->primitive)) == &text_ops;
}

void element_draw(const struct element *element, const struct canvas *canvas)
{
	struct runner runner = {.images = &element->source, .canvas = canvas, .budget = INT64_MAX};
	struct gradient gradient;
	struct run_entry entry;
	if (shape_of(element->primitive) != element->primitive) {
		read_gradient(element->primitive, &gradient);
		runner.gradient = &gradient;
	}
	primitive_run(single_of(element, &entry), &runner, &canvas->clip, &(struct batch_progress){0});
}
