/* The drawing calls. Each writes its primitive straight into the packet. */
#include "client.h"

static inline void *append(const struct blitd_canvas *canvas, size_t size)
{
	struct outbox *outbox = &canvas->blitd->outbox;
	if (outbox->canvas != canvas || size > BLITD_MAX_PACKET - outbox->used)
		outbox_open_draw(canvas, size);
	outbox->used += size;
	return outbox->packet + outbox->used - size;
}

/* Appends a struct primitive_NAME with the given fields to `canvas`, if there is one. */
#define APPEND(name, opcode, ...) \
	do { \
		if (!canvas) \
			break; \
		__attribute__((unused)) const char *primitive = #name; \
		struct primitive_##name *at = append(canvas, sizeof(*at)); \
		*at = (struct primitive_##name){wire_primitive_header(opcode, sizeof(*at)), __VA_ARGS__}; \
	} while (0)

/* Among the fields of APPEND(), a coordinate. If it is refused, the refusal has its name. */
#define COORD(value) to_fixed(canvas->blitd, value, COORD_BITS, primitive, #value)

static inline struct wire_paint pack(const struct blitd_paint *paint)
{
	return (struct wire_paint){.color = paint->color, .blend = (uint8_t)paint->blend};
}

void blitd_draw_clip(struct blitd_canvas *canvas, double x, double y, double width, double height)
{
	APPEND(clip, WIRE_PRIMITIVE_CLIP, COORD(x), COORD(y), COORD(width), COORD(height));
}

void blitd_draw_unclip(struct blitd_canvas *canvas)
{
	APPEND(unclip, WIRE_PRIMITIVE_UNCLIP, );
}

void blitd_draw_clear(struct blitd_canvas *canvas, const struct blitd_paint *paint)
{
	APPEND(clear, WIRE_PRIMITIVE_CLEAR, pack(paint));
}

void blitd_draw_pixel(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y)
{
	APPEND(pixel, WIRE_PRIMITIVE_PIXEL, pack(paint), COORD(x), COORD(y));
}

void blitd_draw_hline(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y, double length)
{
	APPEND(hline, WIRE_PRIMITIVE_HLINE, pack(paint), COORD(x), COORD(y), COORD(length));
}

void blitd_draw_vline(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y, double length)
{
	APPEND(vline, WIRE_PRIMITIVE_VLINE, pack(paint), COORD(x), COORD(y), COORD(length));
}

void blitd_draw_line(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x0,
	double y0, double x1, double y1)
{
	APPEND(line, WIRE_PRIMITIVE_LINE, pack(paint), COORD(x0), COORD(y0), COORD(x1), COORD(y1));
}

void blitd_draw_rect(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double width, double height)
{
	double stroke = paint->stroke;
	APPEND(rect, WIRE_PRIMITIVE_RECT, pack(paint), COORD(x), COORD(y), COORD(width), COORD(height),
		COORD(stroke));
}

static uint8_t opacity(struct blitd *blitd, double transparency)
{
	if (transparency >= 0 && transparency <= 1)
		return (uint8_t)((1 - transparency) * 255 + 0.5);
	fail_transaction(blitd, BLITD_ERROR_INVALID, "blit", "opacity",
		"the transparency is %g; give a number from 0 to 1", transparency);
	return 0;
}

void blitd_draw_blit(struct blitd_canvas *canvas, struct blitd_surface *source, double x, double y,
	const struct blitd_blit *options)
{
	static const struct blitd_blit plain = {.size = sizeof(plain)};
	static const struct blitd_rect whole = {0, 0, BLITD_MAX_SIDE, BLITD_MAX_SIDE};
	if (!canvas || !source || !handle_check(canvas->blitd, &source->object, "blit"))
		return;
	if (!options)
		options = &plain;
	const struct blitd_rect *crop = options->crop ? options->crop : &whole;
	APPEND(blit, WIRE_PRIMITIVE_BLIT, source->object.id, COORD(x), COORD(y), crop->x, crop->y,
		crop->width, crop->height, (uint8_t)options->blend,
		opacity(canvas->blitd, options->transparency), 0);
}
