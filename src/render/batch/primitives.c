#include "render/batch/primitives.h"

#include "render/path/path.h"

const struct primitive_ops *const primitive_ops[WIRE_PRIMITIVE_COUNT] = {
	[WIRE_PRIMITIVE_CLIP] = &clip_ops,
	[WIRE_PRIMITIVE_UNCLIP] = &unclip_ops,
	[WIRE_PRIMITIVE_CLEAR] = &clear_ops,
	[WIRE_PRIMITIVE_PIXEL] = &pixel_ops,
	[WIRE_PRIMITIVE_HLINE] = &hline_ops,
	[WIRE_PRIMITIVE_VLINE] = &vline_ops,
	[WIRE_PRIMITIVE_LINE] = &line_ops,
	[WIRE_PRIMITIVE_RECT] = &rect_ops,
	[WIRE_PRIMITIVE_BLIT] = &blit_ops,
	[WIRE_PRIMITIVE_ROUND_RECT] = &round_rect_ops,
	[WIRE_PRIMITIVE_ELLIPSE] = &ellipse_ops,
	[WIRE_PRIMITIVE_ARC] = &arc_ops,
	[WIRE_PRIMITIVE_PIE] = &pie_ops,
	[WIRE_PRIMITIVE_POLYGON] = &polygon_ops,
	[WIRE_PRIMITIVE_POLYLINE] = &polyline_ops,
	[WIRE_PRIMITIVE_TRIANGLE] = &triangle_ops,
	[WIRE_PRIMITIVE_PIXELS] = &pixels_ops,
	[WIRE_PRIMITIVE_LINES] = &lines_ops,
	[WIRE_PRIMITIVE_RECTS] = &rects_ops,
	[WIRE_PRIMITIVE_GRADIENT] = &gradient_ops,
	[WIRE_PRIMITIVE_TEXT] = &text_ops,
	[WIRE_PRIMITIVE_RADIAL] = &gradient_ops,
	[WIRE_PRIMITIVE_PATH] = &path_ops,
};

bool check_enum(uint32_t value, uint32_t count, const char *field, struct fault *fault)
{
	return value < count ||
		FAIL(fault, BLITD_ERROR_INVALID, field, "there is no %s %u; use 0 to %u", field, value,
			count - 1);
}

bool check_blend(uint8_t blend, struct fault *fault)
{
	return check_enum(blend, WIRE_BLEND_COUNT, "blend", fault);
}

static bool check_index(uint32_t index, const struct wire_format *target, struct fault *fault)
{
	if (!format_indexed(target)) {
		return FAIL(fault, BLITD_ERROR_INVALID, "style",
			"a surface in %s has no palette to take an index from; give a colour", target->name);
	}
	return index >> target->bits == 0 ||
		FAIL(fault, BLITD_ERROR_INVALID, "color", "a surface in %s has no index %u; use 0 to %u",
			target->name, index, (1U << target->bits) - 1);
}

bool check_paint(void *primitive, const struct checker *checker)
{
	const struct wire_paint *paint = wire_paint_of(primitive);
	struct fault *fault = checker->fault;

	if (paint->style & ~WIRE_STYLE_ALL) {
		return FAIL(fault, BLITD_ERROR_INVALID, "style",
			"style %#x has flags that this blitd does not know; keep within %#x", paint->style,
			WIRE_STYLE_ALL);
	}
	return check_blend(paint->blend, fault) &&
		check_enum(paint->cap, WIRE_CAP_COUNT, "cap", fault) &&
		check_enum(paint->join, WIRE_JOIN_COUNT, "join", fault) &&
		(!(paint->style & BLITD_STYLE_INDEX) || check_index(paint->color, checker->target, fault));
}

bool check_shape(void *primitive, const struct checker *checker)
{
	const struct primitive_ops *ops = primitive_ops[wire_primitive_opcode(*(uint32_t *)primitive)];
	return check_paint(primitive, checker) &&
		(!is_smooth(primitive) ||
			raster_smooth_check(ops->bounds(primitive, &(struct runner){0}), checker->fault));
}
