/* The drawing calls. Each writes its primitive straight into the packet, or a drawing's batch. */
#include <string.h>

#include "client.h"
#include "path_data.h"

enum {
	/* What a message holds, less room for the headers and a gradient. */
	MAX_CORNERS = (BLITD_MAX_MESSAGE - 256) / sizeof(int32_t[2]),
	/* A run is sent in parts, so that the daemon draws one while the next is written. */
	RUN_PART = 2048,
};

static void *record(const struct blitd_canvas *canvas, size_t size)
{
	void *room = recording_append((struct recording *)canvas, size);
	if (room)
		return room;
	/* The transaction is doomed. The primitive goes into an empty packet, and is never sent. */
	outbox_flush(canvas->blitd);
	return canvas->blitd->outbox.packet;
}

static inline void *append(const struct blitd_canvas *canvas, size_t size)
{
	struct outbox *outbox = &canvas->blitd->outbox;
	if (outbox->canvas != canvas || size > BLITD_MAX_PACKET - outbox->used) {
		if (canvas->records)
			return record(canvas, size);
		outbox_open_draw(canvas, size);
	}
	outbox->used += size;
	return outbox->packet + outbox->used - size;
}

/* Among the fields of a primitive, a value in fixed point, which a refusal names. */
#define COORD(value) to_fixed(canvas->blitd, value, COORD_BITS, primitive, #value)
#define NUMBER(value) to_fixed(canvas->blitd, value, NUMBER_BITS, primitive, #value)
#define STROKE to_fixed(canvas->blitd, paint->stroke, COORD_BITS, primitive, "stroke")

/* A program may have been built before paints had the field. */
static bool is_radial(const struct blitd_paint *paint)
{
	return paint->size > offsetof(struct blitd_paint, radial) && paint->radial;
}

/* Like append(), but inside a gradient that also holds the `tail` bytes that are yet to come. */
static void *append_in_gradient(
	const struct blitd_canvas *canvas, const struct blitd_paint *paint, size_t size, size_t tail)
{
	const struct blitd_gradient *gradient = paint->gradient;
	uint32_t opcode = is_radial(paint) ? WIRE_PRIMITIVE_RADIAL : WIRE_PRIMITIVE_GRADIENT;
	const char *primitive = wire_primitives[opcode].name;
	size_t count = gradient->count;
	if (count < 1 || count > BLITD_MAX_STOPS) {
		fail_transaction(canvas->blitd, BLITD_ERROR_INVALID, primitive, "stop_count",
			"the gradient has %zu stops; give from 1 to %d", count, BLITD_MAX_STOPS);
		return append(canvas, size);
	}
	size += sizeof(struct primitive_gradient) + count * sizeof(uint32_t[2]);
	struct primitive_gradient *head = append(canvas, size);
	double x0 = gradient->x0, y0 = gradient->y0, x1 = gradient->x1, y1 = gradient->y1;
	*head = (struct primitive_gradient){wire_primitive_header(opcode, size + tail), COORD(x0),
		COORD(y0), COORD(x1), COORD(y1), (uint32_t)count};
	uint32_t *word = head->words;
	for (size_t i = 0; i < count; i++) {
		double at = gradient->stops[i].at;
		*word++ = (uint32_t)NUMBER(at);
		*word++ = gradient->stops[i].color;
	}
	return word;
}

static inline struct wire_paint pack(const struct blitd_paint *paint)
{
	uint8_t style = (paint->indexed ? BLITD_STYLE_INDEX : 0) |
		(paint->smooth ? BLITD_STYLE_SMOOTH : 0) | (paint->even_odd ? BLITD_STYLE_EVEN_ODD : 0);
	return (struct wire_paint){
		paint->color, (uint8_t)paint->blend, style, (uint8_t)paint->cap, (uint8_t)paint->join};
}

static inline void *append_painted(
	const struct blitd_canvas *canvas, const struct blitd_paint *paint, size_t size, size_t tail)
{
	return paint && paint->gradient ? append_in_gradient(canvas, paint, size, tail)
									: append(canvas, size);
}

/* Appends a struct primitive_NAME to `canvas`, if there is one. `tail` bytes will follow it. */
#define APPEND_HEAD(name, opcode, paint, tail, ...) \
	do { \
		if (!canvas) \
			break; \
		__attribute__((unused)) const char *primitive = #name; \
		struct primitive_##name *at = append_painted(canvas, paint, sizeof(*at), tail); \
		*at = (struct primitive_##name){ \
			wire_primitive_header(opcode, sizeof(*at) + (tail)), __VA_ARGS__}; \
	} while (0)

#define APPEND(name, opcode, ...) APPEND_HEAD(name, opcode, NULL, 0, __VA_ARGS__)
#define PAINT(name, opcode, ...) APPEND_HEAD(name, opcode, paint, 0, pack(paint), __VA_ARGS__)

/* Like PAINT(), for a primitive that ends in `count` coordinates. */
#define PAINT_LIST(name, opcode, values, count, ...) \
	do { \
		APPEND_HEAD(name, opcode, paint, (count) * sizeof(int32_t), pack(paint), __VA_ARGS__); \
		append_coords(canvas, #name, values, count); \
	} while (0)

/* Announces the `size` bytes that end a primitive, which append_word() then writes. */
static void open_tail(const struct blitd_canvas *canvas, size_t size)
{
	if (!canvas->records)
		outbox_extend_draw(canvas->blitd, size);
}

static inline void append_word(const struct blitd_canvas *canvas, int32_t word)
{
	if (canvas->records) {
		memcpy(record(canvas, sizeof(word)), &word, sizeof(word));
		return;
	}
	struct outbox *outbox = &canvas->blitd->outbox;
	if (outbox->used == BLITD_MAX_PACKET)
		outbox_flush(canvas->blitd);
	memcpy(outbox->packet + outbox->used, &word, sizeof(word));
	outbox->used += sizeof(word);
}

static void append_coords(
	const struct blitd_canvas *canvas, const char *primitive, const double *values, size_t count)
{
	open_tail(canvas, count * sizeof(int32_t));
	for (size_t i = 0; i < count; i++)
		append_word(
			canvas, to_fixed(canvas->blitd, values[i], COORD_BITS, primitive, "coordinate"));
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
	PAINT(clear, WIRE_PRIMITIVE_CLEAR, );
}

void blitd_draw_pixel(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y)
{
	PAINT(pixel, WIRE_PRIMITIVE_PIXEL, COORD(x), COORD(y));
}

void blitd_draw_hline(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y, double length)
{
	PAINT(hline, WIRE_PRIMITIVE_HLINE, COORD(x), COORD(y), COORD(length));
}

void blitd_draw_vline(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y, double length)
{
	PAINT(vline, WIRE_PRIMITIVE_VLINE, COORD(x), COORD(y), COORD(length));
}

void blitd_draw_line(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x0,
	double y0, double x1, double y1)
{
	PAINT(line, WIRE_PRIMITIVE_LINE, COORD(x0), COORD(y0), COORD(x1), COORD(y1), STROKE);
}

void blitd_draw_rect(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double width, double height)
{
	PAINT(rect, WIRE_PRIMITIVE_RECT, COORD(x), COORD(y), COORD(width), COORD(height), STROKE);
}

void blitd_draw_round_rect(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double width, double height, double radius)
{
	PAINT(round_rect, WIRE_PRIMITIVE_ROUND_RECT, COORD(x), COORD(y), COORD(width), COORD(height),
		COORD(radius), STROKE);
}

void blitd_draw_circle(
	struct blitd_canvas *canvas, const struct blitd_paint *paint, double x, double y, double radius)
{
	blitd_draw_ellipse(canvas, paint, x, y, radius, radius);
}

void blitd_draw_ellipse(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double radius_x, double radius_y)
{
	PAINT(ellipse, WIRE_PRIMITIVE_ELLIPSE, COORD(x), COORD(y), COORD(radius_x), COORD(radius_y),
		STROKE);
}

void blitd_draw_arc(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double radius, double from, double to)
{
	PAINT(arc, WIRE_PRIMITIVE_ARC, COORD(x), COORD(y), COORD(radius), NUMBER(from), NUMBER(to),
		STROKE);
}

void blitd_draw_pie(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, double radius, double from, double to)
{
	PAINT(pie, WIRE_PRIMITIVE_PIE, COORD(x), COORD(y), COORD(radius), NUMBER(from), NUMBER(to),
		STROKE);
}

/* Whether there is a canvas, and one message holds the shape, which cannot be split. */
static bool corners_fit(const struct blitd_canvas *canvas, const char *primitive, size_t count)
{
	if (canvas && count > MAX_CORNERS)
		fail_transaction(canvas->blitd, BLITD_ERROR_LIMIT, primitive, "points",
			"%zu corners are too many; give at most %d", count, MAX_CORNERS);
	return canvas && count <= MAX_CORNERS;
}

void blitd_draw_polygon(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double *points, size_t count)
{
	if (corners_fit(canvas, "polygon", count))
		PAINT_LIST(polygon, WIRE_PRIMITIVE_POLYGON, points, count * 2, STROKE);
}

void blitd_draw_polyline(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double *points, size_t count)
{
	if (corners_fit(canvas, "polyline", count))
		PAINT_LIST(polyline, WIRE_PRIMITIVE_POLYLINE, points, count * 2, STROKE);
}

static void count_step(void *count, enum blitd_step step, double x, double y)
{
	++*(size_t *)count;
}

static void append_step(void *data, enum blitd_step step, double x, double y)
{
	const struct blitd_canvas *canvas = data;
	const char *primitive = "path";
	append_word(canvas, (int32_t)step);
	append_word(canvas, COORD(x));
	append_word(canvas, COORD(y));
}

void blitd_draw_path(struct blitd_canvas *canvas, const struct blitd_paint *paint, const char *data)
{
	struct path_mistake mistake;
	size_t count = 0;
	if (!canvas)
		return;
	data = data ? data : "";
	if (!path_data_read(data, count_step, &count, &mistake)) {
		fail_transaction(canvas->blitd, BLITD_ERROR_INVALID, "path", "data",
			"the path data %s character %zu; give %s",
			data[mistake.at] ? "is wrong at" : "ends before", mistake.at + 1, mistake.wanted);
	} else if (count > BLITD_MAX_POINTS) {
		fail_transaction(canvas->blitd, BLITD_ERROR_LIMIT, "path", "data",
			"%zu points are too many; give at most %d", count, BLITD_MAX_POINTS);
	} else {
		size_t tail = count * sizeof(int32_t[3]);
		APPEND_HEAD(path, WIRE_PRIMITIVE_PATH, paint, tail, pack(paint), STROKE);
		open_tail(canvas, tail);
		path_data_read(data, append_step, canvas, &mistake);
	}
}

void blitd_draw_triangle(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double points[6], const uint32_t *colors)
{
	const uint32_t flat[] = {paint->color, paint->color, paint->color};
	if (!colors)
		colors = flat;
	struct wire_paint first = pack(paint);
	first.color = colors[0];
	double x0 = points[0], y0 = points[1], x1 = points[2], y1 = points[3], x2 = points[4],
		   y2 = points[5];
	APPEND_HEAD(triangle, WIRE_PRIMITIVE_TRIANGLE, paint, 0, first, COORD(x0), COORD(y0), COORD(x1),
		COORD(y1), COORD(x2), COORD(y2), colors[1], colors[2]);
}

/* The items in the part of a run that starts at `done`. */
static size_t part(size_t done, size_t count)
{
	return count - done < RUN_PART ? count - done : RUN_PART;
}

void blitd_draw_pixels(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double *values, size_t count)
{
	for (size_t done = 0; canvas && done < count; done += RUN_PART)
		PAINT_LIST(pixels, WIRE_PRIMITIVE_PIXELS, values + done * 2, part(done, count) * 2, );
}

void blitd_draw_lines(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double *values, size_t count)
{
	for (size_t done = 0; canvas && done < count; done += RUN_PART)
		PAINT_LIST(lines, WIRE_PRIMITIVE_LINES, values + done * 4, part(done, count) * 4, STROKE);
}

void blitd_draw_rects(struct blitd_canvas *canvas, const struct blitd_paint *paint,
	const double *values, size_t count)
{
	for (size_t done = 0; canvas && done < count; done += RUN_PART)
		PAINT_LIST(rects, WIRE_PRIMITIVE_RECTS, values + done * 4, part(done, count) * 4, STROKE);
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
	if (canvas->records)
		recording_note_blit((struct recording *)canvas, source);
	if (!options)
		options = &plain;
	const struct blitd_rect *crop = options->crop ? options->crop : &whole;
	double scale_x = options->scale_x == 0 ? 1 : options->scale_x;
	double scale_y = options->scale_y == 0 ? 1 : options->scale_y;
	double angle = options->angle, pivot_x = options->pivot_x, pivot_y = options->pivot_y;
	APPEND(blit, WIRE_PRIMITIVE_BLIT, source->object.id, COORD(x), COORD(y), crop->x, crop->y,
		crop->width, crop->height, (uint8_t)options->blend,
		opacity(canvas->blitd, options->transparency), (uint8_t)options->mirror,
		(uint8_t)options->filter, options->tint ? options->tint : 0xffffffff, options->keying,
		options->key, NUMBER(scale_x), NUMBER(scale_y), NUMBER(angle), COORD(pivot_x),
		COORD(pivot_y));
}

void blitd_draw_text(struct blitd_canvas *canvas, const struct blitd_paint *paint, double x,
	double y, const char *text, const struct blitd_text *options)
{
	if (!canvas)
		return;
	struct blitd_text style = text_options(options);
	size_t font_bytes = strlen(style.font), text_bytes = text ? strlen(text) : 0;
	if (font_bytes > BLITD_MAX_STRING || text_bytes > BLITD_MAX_STRING) {
		fail_transaction(canvas->blitd, BLITD_ERROR_LIMIT, "text", "text",
			"the text or the font's name is too long; give at most %d bytes", BLITD_MAX_STRING);
		return;
	}
	size_t bytes = font_bytes + text_bytes, padded = (bytes + 3) / 4 * 4;
	double size = style.font_size;
	APPEND_HEAD(text, WIRE_PRIMITIVE_TEXT, paint, padded, pack(paint), COORD(x), COORD(y),
		NUMBER(size), style.width, style.align, 0, (uint32_t)font_bytes, (uint32_t)text_bytes);
	open_tail(canvas, padded);
	for (size_t at = 0; at < bytes; at += 4) {
		int32_t word = 0;
		for (size_t i = at; i < at + 4 && i < bytes; i++)
			((char *)&word)[i - at] = *(i < font_bytes ? &style.font[i] : &text[i - font_bytes]);
		append_word(canvas, word);
	}
}
