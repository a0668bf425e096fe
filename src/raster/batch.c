#include "raster/batch.h"

#include "raster/primitives.h"

/* What any primitive costs, in pixels, so that a run of invisible ones still yields. */
#define OVERHEAD 16

static const char *first_missing_field(const struct wire_message *message, size_t size)
{
	for (uint32_t i = 0; i < message->field_count; i++) {
		if (message->fields[i].offset + message->fields[i].size > size)
			return message->fields[i].name;
	}
	return NULL;
}

static bool check_primitive(uint32_t *header, size_t room, const struct checker *checker)
{
	uint32_t opcode = wire_primitive_opcode(*header);
	const struct wire_message *message = &wire_primitives[opcode];
	size_t size = wire_primitive_size(*header);

	if (size > room) {
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, first_missing_field(message, room),
			"it claims %zu bytes but the batch has %zu left; send whole primitives", size, room);
	}
	if (size < message->struct_size) {
		return FAIL(checker->fault, BLITD_ERROR_MALFORMED, first_missing_field(message, size),
			"it is %zu bytes long; send at least %u", size, message->struct_size);
	}
	return !primitive_ops[opcode].check || primitive_ops[opcode].check(header, checker);
}

bool batch_check(struct batch *batch, const struct wire_format *target, batch_resolver *resolve,
	void *data, struct fault *fault)
{
	const struct checker checker = {target, resolve, data, fault};

	if (batch->size % 4) {
		return FAIL(fault, BLITD_ERROR_MALFORMED, "batch",
			"a batch of %zu bytes is not a multiple of 4; send whole primitives", batch->size);
	}
	for (size_t offset = 0; offset < batch->size;) {
		uint32_t *header = (uint32_t *)batch->data + offset / 4;
		uint32_t opcode = wire_primitive_opcode(*header);
		if (opcode >= WIRE_PRIMITIVE_COUNT) {
			return FAIL(fault, BLITD_ERROR_VERSION, "batch",
				"primitive %u at byte %zu is unknown; use 0 to %u, or upgrade blitd", opcode,
				offset, WIRE_PRIMITIVE_COUNT - 1);
		}
		if (!check_primitive(header, batch->size - offset, &checker)) {
			fault->request = wire_primitives[opcode].name;
			return false;
		}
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
	if (rows > 0)
		ops->draw(primitive, runner, &area);
	*progress += rows;
	return rows == left;
}

bool batch_run(const struct batch *batch, struct batch_cursor *cursor, const struct canvas *canvas,
	struct rect_log *damage, int64_t *budget)
{
	struct runner runner = {batch->images, canvas, damage, *budget};
	struct rect clip = rect_intersect(cursor->clip, canvas->clip);

	while (cursor->offset < batch->size) {
		const uint32_t *header = (const uint32_t *)batch->data + cursor->offset / 4;
		const struct primitive_ops *ops = &primitive_ops[wire_primitive_opcode(*header)];
		struct rect bounds = ops->bounds(header, &runner);
		struct rect area = rect_intersect(bounds, clip);
		bool finished = true;

		if (!ops->draw) {
			cursor->clip = bounds;
			clip = rect_intersect(bounds, canvas->clip);
		} else if (!rect_empty(area)) {
			if (cursor->progress == 0 && rect_area(area) <= runner.budget)
				ops->draw(header, &runner, &area);
			else
				finished = draw_band(ops, header, &runner, area, &cursor->progress);
		}
		if (finished) {
			cursor->offset += wire_primitive_size(*header);
			cursor->progress = 0;
		}
		runner.budget -= OVERHEAD;
		if (runner.budget <= 0)
			break;
	}
	*budget = runner.budget;
	return cursor->offset >= batch->size;
}
