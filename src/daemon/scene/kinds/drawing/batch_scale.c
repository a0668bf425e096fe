#include "daemon/scene/kinds/drawing/batch_scale.h"

#include <string.h>

#include "daemon/scene/kinds/text/text_batch.h"

struct scaler {
	struct scale scale;
	const struct buffer *masks;
	size_t texts_passed;
	struct buffer *out;
	bool failed;
};

static int32_t narrow(struct scaler *scaler, int64_t value)
{
	scaler->failed |= value != (int32_t)value;
	return (int32_t)value;
}

/* Rounding up leaves each pixel's centre on the side of an edge where it truly lies. */
static int64_t times(int64_t value, int32_t scale)
{
	return (value * scale + NUMBER_ONE - 1) >> 16;
}

static void *append(struct scaler *scaler, const void *bytes, size_t size)
{
	void *copy = buffer_add(scaler->out, size);
	scaler->failed |= !copy;
	return copy ? memcpy(copy, bytes, size) : NULL;
}

/* A thin line joins the centres of pixels, and keeps its pixels unless it has room to grow. */
static int32_t place(struct scaler *scaler, int32_t coord, int32_t scale, bool thin, bool grows)
{
	if (!thin)
		return narrow(scaler, times(coord, scale));
	int64_t centre = (int64_t)coord_to_pixel(coord) * COORD_ONE + COORD_ONE / 2;
	return narrow(scaler, times(centre, scale) - (grows ? 0 : COORD_ONE / 2));
}

/* `roles` is a field's `scales`. */
static void scale_words(struct scaler *scaler, const char *roles, const int32_t *from, int32_t *to,
	ptrdiff_t count, bool thin)
{
	struct scale scale = scaler->scale;
	int32_t least = MIN(scale.x, scale.y);
	const char *role = roles;
	for (ptrdiff_t i = 0; i < count && *role; i++) {
		int32_t axis = *role == 'x' || *role == 'w' ? scale.x : scale.y;
		if (*role == 'x' || *role == 'y')
			to[i] = place(scaler, from[i], axis, thin, least > NUMBER_ONE);
		else if (*role == 'w' || *role == 'h')
			to[i] = narrow(scaler, times((int64_t)from[i - 2] + from[i], axis) - to[i - 2]);
		else if (*role == 'r' && to[i] > 0)
			to[i] = narrow(scaler, times(to[i], least));
		role = role[1] ? role + 1 : roles;
	}
}

/* The stroke of a primitive for which 0 stands for a width of 1, or NULL. */
static int32_t *line_width(uint32_t *primitive)
{
	switch (wire_primitive_opcode(*primitive)) {
	case WIRE_PRIMITIVE_LINE:
		return &((struct primitive_line *)primitive)->stroke;
	case WIRE_PRIMITIVE_ARC:
		return &((struct primitive_arc *)primitive)->stroke;
	case WIRE_PRIMITIVE_POLYLINE:
		return &((struct primitive_polyline *)primitive)->stroke;
	case WIRE_PRIMITIVE_LINES:
		return &((struct primitive_lines *)primitive)->stroke;
	default:
		return NULL;
	}
}

/* Gives a line of no width one unit. Returns whether it was made of Bresenham's pixels. */
static bool widen(const struct scaler *scaler, uint32_t *primitive)
{
	int32_t *stroke = line_width(primitive);
	if (!stroke || *stroke)
		return false;
	struct wire_paint *paint = &((struct primitive_clear *)primitive)->paint;
	bool thin = !(paint->style & BLITD_STYLE_SMOOTH) &&
		wire_primitive_opcode(*primitive) != WIRE_PRIMITIVE_ARC;
	if (MIN(scaler->scale.x, scaler->scale.y) > NUMBER_ONE) {
		*stroke = COORD_ONE;
		if (thin)
			paint->cap = BLITD_CAP_SQUARE;
	}
	return thin;
}

/* Resolving has moved it from the corner of its box to that of its mask. */
static void place_text(struct scaler *scaler, struct primitive_text *to, const void *original)
{
	const struct primitive_text *from = original;
	if (scaler->texts_passed == text_masks_count(scaler->masks))
		return;
	const struct text_result *mask = text_masks_result(scaler->masks, scaler->texts_passed++);
	to->x = narrow(scaler, times(from->x - (int64_t)mask->x * COORD_ONE, scaler->scale.x));
	to->y = narrow(scaler, times(from->y - (int64_t)mask->y * COORD_ONE, scaler->scale.y));
}

/* Copies `size` bytes of a primitive, and scales them. */
static void add_copy(struct scaler *scaler, const uint32_t *primitive, size_t size)
{
	uint32_t opcode = wire_primitive_opcode(*primitive), *copy = append(scaler, primitive, size);
	if (!copy)
		return;
	const struct wire_message *message = &wire_primitives[opcode];
	bool thin = widen(scaler, copy);
	for (size_t i = 0; i < message->field_count; i++) {
		const struct wire_field *field = &message->fields[i];
		ptrdiff_t first = field->offset / 4;
		scale_words(scaler, field->scales, (const int32_t *)primitive + first,
			(int32_t *)copy + first,
			field->layout == WIRE_REPEATED ? (ptrdiff_t)size / 4 - first : 1, thin);
	}
	if (opcode == WIRE_PRIMITIVE_TEXT)
		place_text(scaler, (struct primitive_text *)copy, primitive);
	if (opcode == WIRE_PRIMITIVE_BLIT) {
		struct primitive_blit *blit = (struct primitive_blit *)copy;
		blit->scale_x = narrow(scaler, number_scale(blit->scale_x, scaler->scale.x));
		blit->scale_y = narrow(scaler, number_scale(blit->scale_y, scaler->scale.y));
	}
}

/* Pixels, and rows or columns of them, become rectangles. */
static void add_blocks(struct scaler *scaler, const uint32_t *primitive, const int32_t *points,
	size_t count, int32_t width, int32_t height)
{
	struct primitive_rects rects = {
		.header = wire_primitive_header(WIRE_PRIMITIVE_RECTS, sizeof(rects) + count * 16),
		.paint = ((const struct primitive_clear *)primitive)->paint,
	};
	rects.paint.style &= ~BLITD_STYLE_SMOOTH;
	append(scaler, &rects, sizeof(rects));
	for (size_t i = 0; i < count; i++, points += 2) {
		int32_t from[] = {points[0], points[1], width, height}, to[4] = {0};
		scale_words(scaler, "xywh", from, to, LENGTH(to), false);
		append(scaler, to, sizeof(to));
	}
}

static void add_shape(struct scaler *scaler, const uint32_t *primitive)
{
	size_t size = wire_primitive_size(*primitive);
	const struct primitive_pixel *pixel = (const void *)primitive;
	const struct primitive_pixels *pixels = (const void *)primitive;
	const struct primitive_hline *row = (const void *)primitive;
	const struct primitive_vline *column = (const void *)primitive;
	switch (wire_primitive_opcode(*primitive)) {
	case WIRE_PRIMITIVE_PIXEL:
		add_blocks(scaler, primitive, (int32_t[]){pixel->x, pixel->y}, 1, COORD_ONE, COORD_ONE);
		break;
	case WIRE_PRIMITIVE_PIXELS:
		add_blocks(
			scaler, primitive, pixels->points, (size - sizeof(*pixels)) / 8, COORD_ONE, COORD_ONE);
		break;
	case WIRE_PRIMITIVE_HLINE:
		add_blocks(scaler, primitive, (int32_t[]){row->x, row->y}, 1, row->length, COORD_ONE);
		break;
	case WIRE_PRIMITIVE_VLINE:
		add_blocks(
			scaler, primitive, (int32_t[]){column->x, column->y}, 1, COORD_ONE, column->length);
		break;
	default:
		add_copy(scaler, primitive, size);
	}
}

static void add_gradient(struct scaler *scaler, const struct primitive_gradient *gradient)
{
	struct buffer *out = scaler->out;
	size_t start = out->size, stop_words = 2 * (size_t)gradient->stop_count;
	add_copy(scaler, &gradient->header, sizeof(*gradient) + 4 * stop_words);
	add_shape(scaler, gradient->words + stop_words);
	if (!scaler->failed)
		((uint32_t *)out->data)[start / 4] =
			wire_primitive_header(wire_primitive_opcode(gradient->header), out->size - start);
}

bool batch_scale(const struct batch *batch, const struct buffer *masks, struct scale scale,
	struct buffer *scaled)
{
	struct scaler scaler = {.scale = scale, .masks = masks, .out = scaled};
	for (size_t at = 0; at < batch->size && !scaler.failed;) {
		const uint32_t *primitive = (const uint32_t *)batch->data + at / 4;
		if (primitive_is_gradient(primitive))
			add_gradient(&scaler, (const struct primitive_gradient *)primitive);
		else
			add_shape(&scaler, primitive);
		at += wire_primitive_size(*primitive);
	}
	return !scaler.failed;
}
