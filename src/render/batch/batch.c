#include "render/batch/batch.h"

#include "render/batch/fills.h"
#include "render/batch/primitives.h"
#include "render/shape/line_batch.h"
#include "util/inline.h"

static const char *first_missing_field(const struct wire_message *message, size_t size)
{
	for (uint32_t i = 0; i < message->field_count; i++) {
		if (message->fields[i].offset + message->fields[i].size > size)
			return message->fields[i].name;
	}
	return NULL;
}

static bool check_size(
	const struct wire_message *message, size_t size, size_t room, const struct checker *checker)
{
	if (size > room) {
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, first_missing_field(message, room),
			"it claims %zu bytes but the batch has %zu left; send whole primitives", size, room);
	}
	if (size < message->struct_size) {
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, first_missing_field(message, size),
			"it is %zu bytes long; send at least %u", size, message->struct_size);
	}
	return true;
}

bool primitive_check(uint32_t *header, size_t room, const struct checker *checker)
{
	uint32_t opcode = wire_primitive_opcode(*header);
	if (opcode >= WIRE_PRIMITIVE_COUNT || !primitive_ops[opcode]) {
		return FAIL(checker->fault, BLITD_ERROR_VERSION, "batch",
			"primitive %u is unknown; use 0 to %u, or upgrade blitd", opcode,
			WIRE_PRIMITIVE_COUNT - 1);
	}
	const struct primitive_ops *ops = primitive_ops[opcode];
	if (check_size(&wire_primitives[opcode], wire_primitive_size(*header), room, checker) &&
		(!ops->check || ops->check(header, checker)))
		return true;
	checker->fault->request = wire_primitives[opcode].name;
	return false;
}

bool batch_check(struct batch *batch, const struct wire_format *target, batch_resolver *resolve,
	void *data, struct fault *fault)
{
	const struct checker checker = {target, resolve, data, fault, &batch->text_count};

	batch->text_count = 0;
	if (batch->size % 4) {
		return FAIL(fault, BLITD_ERROR_MALFORMED, "batch",
			"a batch of %zu bytes is not a multiple of 4; send whole primitives", batch->size);
	}
	for (size_t offset = 0; offset < batch->size;) {
		uint32_t *header = (uint32_t *)batch->data + offset / 4;
		size_t room = batch->size - offset;
		if (!fills_sure_to_pass(header, room) && !primitive_check(header, room, &checker))
			return false;
		offset += wire_primitive_size(*header);
	}
	return true;
}

/* Draws as many more rows of `area` as the budget pays for. Returns whether they were the last. */
static bool draw_band(const struct primitive_ops *ops, const void *primitive, struct runner *runner,
	struct rect area, int32_t *progress)
{
	int32_t left = rect_height(area) - *progress;
	int32_t rows = (int32_t)CLAMP(runner->budget / rect_width(area), 1, left);

	area.y0 += ops->upwards && ops->upwards(primitive, runner) ? left - rows : *progress;
	area.y1 = area.y0 + rows;
	if (rows > 1 && ops->rows) {
		rows = ops->rows(primitive, runner, &area);
		area.y1 = area.y0 + rows;
	}
	if (rows > 0)
		ops->draw(primitive, runner, &area);
	*progress += rows;
	return rows == left;
}

/* Inlined into batch_run(), where small primitives would feel a call. */
ALWAYS_INLINE bool run(const struct primitive_ops *ops, const void *primitive,
	struct runner *runner, const struct rect *clip, struct batch_progress *progress)
{
	runner->budget -= PRIMITIVE_OVERHEAD;
	if (ops->run)
		return ops->run(primitive, runner, clip, progress);
	struct rect area = rect_intersect(ops->bounds(primitive, runner), *clip);
	if (rect_empty(area))
		return true;
	if (progress->rows > 0 || ops->rows || rect_area(area) > runner->budget)
		return draw_band(ops, primitive, runner, area, &progress->rows);
	ops->draw(primitive, runner, &area);
	return true;
}

static const struct primitive_ops *ops_of(const void *primitive)
{
	return primitive_ops[wire_primitive_opcode(*(const uint32_t *)primitive)];
}

bool primitive_run(const void *primitive, struct runner *runner, const struct rect *clip,
	struct batch_progress *progress)
{
	return run(ops_of(primitive), primitive, runner, clip, progress);
}

bool primitive_run_with(const struct primitive_ops *ops, const void *primitive,
	struct runner *runner, const struct rect *clip, struct batch_progress *progress)
{
	return run(ops, primitive, runner, clip, progress);
}

bool batch_run(const struct batch *batch, struct batch_cursor *cursor, const struct canvas *canvas,
	struct rect_log *damage, int64_t *budget)
{
	struct line_batch lines;
	lines.count = 0;
	struct runner runner = {batch->images, canvas, damage, *budget, NULL, batch->spare, &lines};
	struct rect clip = rect_intersect(cursor->clip, canvas->clip);

	while (cursor->offset < batch->size) {
		const uint32_t *header = (const uint32_t *)batch->data + cursor->offset / 4;
		const struct primitive_ops *ops = ops_of(header);
		size_t size = wire_primitive_size(*header), filled = 0;
		bool finished = true;

		if (lines.count && ops != &line_ops && ops != &lines_ops)
			line_batch_flush(&lines, canvas->image);
		if (ops == &rect_ops && cursor->progress.rows == 0)
			filled = fills_of_singles(
				(const void *)header, batch->size - cursor->offset, &runner, &clip);
		if (filled) {
			size *= filled;
		} else if (ops->draw || ops->run) {
			finished = run(ops, header, &runner, &clip, &cursor->progress);
		} else {
			cursor->clip = ops->bounds(header, &runner);
			clip = rect_intersect(cursor->clip, canvas->clip);
			runner.budget -= PRIMITIVE_OVERHEAD;
		}
		if (finished) {
			cursor->offset += size;
			cursor->progress = (struct batch_progress){0};
		}
		if (runner.budget <= 0)
			break;
	}
	if (lines.count)
		line_batch_flush(&lines, canvas->image);
	*budget = runner.budget;
	return cursor->offset >= batch->size;
}
