/* What the interpreter needs to know of each primitive. */
#pragma once

#include "render/batch/batch.h"
#include "render/pixel/color.h"
#include "util/fixed.h"

/* What any primitive costs, in pixels, so that a run of invisible ones still yields. */
#define PRIMITIVE_OVERHEAD 16

struct checker {
	const struct wire_format *target;
	batch_resolver *resolve;
	void *data;
	struct fault *fault;
	uint32_t *text_count;
};

struct runner {
	const struct image *const *images;
	const struct canvas *canvas;
	struct rect_log *damage; /* or NULL */
	int64_t budget;
	const struct gradient *gradient; /* while a `gradient` draws its primitive; else NULL */
	uint8_t *spare; /* the batch's */
	struct line_batch *lines; /* thin lines that are yet to be drawn; or NULL */
};

/* Each is given the primitive's struct. */
struct primitive_ops {
	/* NULL if every value is good. */
	bool (*check)(void *primitive, const struct checker *checker);
	/* Around all that it can draw. */
	struct rect (*bounds)(const void *primitive, const struct runner *runner);
	/*
	 * Draws what lies in `area`, a visible part of the bounds, then reports the damage and pays
	 * from the budget. NULL if the primitive makes its bounds the clip instead.
	 */
	void (*draw)(const void *primitive, struct runner *runner, const struct rect *area);
	/* How many of the top rows of `area` to draw at once, if its pixels are not all that it costs.
	 */
	int32_t (*rows)(const void *primitive, const struct runner *runner, const struct rect *area);
	/* Whether its lowest band must be drawn first. NULL if that is never so. */
	bool (*upwards)(const void *primitive, const struct runner *runner);
	/* For one that takes several steps: primitive_run(), in place of `bounds` and `draw`. */
	bool (*run)(const void *primitive, struct runner *runner, const struct rect *clip,
		struct batch_progress *progress);
};

extern const struct primitive_ops clip_ops;
extern const struct primitive_ops unclip_ops;
extern const struct primitive_ops clear_ops;
extern const struct primitive_ops pixel_ops;
extern const struct primitive_ops hline_ops;
extern const struct primitive_ops vline_ops;
extern const struct primitive_ops line_ops;
extern const struct primitive_ops rect_ops;
extern const struct primitive_ops blit_ops;
extern const struct primitive_ops round_rect_ops;
extern const struct primitive_ops ellipse_ops;
extern const struct primitive_ops arc_ops;
extern const struct primitive_ops pie_ops;
extern const struct primitive_ops polygon_ops;
extern const struct primitive_ops polyline_ops;
extern const struct primitive_ops triangle_ops;
extern const struct primitive_ops pixels_ops;
extern const struct primitive_ops lines_ops;
extern const struct primitive_ops rects_ops;
extern const struct primitive_ops gradient_ops;
extern const struct primitive_ops text_ops;
extern const struct primitive_ops path_ops;

extern const struct primitive_ops *const primitive_ops[WIRE_PRIMITIVE_COUNT];

/*
 * Checks the opcode, length and values of a primitive that has `room` bytes, 4 or more, to lie in.
 */
bool primitive_check(uint32_t *header, size_t room, const struct checker *checker);

/* Draws more of a checked primitive, as far as the budget goes. Returns whether it is done. */
bool primitive_run(const void *primitive, struct runner *runner, const struct rect *clip,
	struct batch_progress *progress);

/* The same, by operations other than its opcode's. */
bool primitive_run_with(const struct primitive_ops *ops, const void *primitive,
	struct runner *runner, const struct rect *clip, struct batch_progress *progress);

/* Refuses a value that is not below `count`. */
bool check_enum(uint32_t value, uint32_t count, const char *field, struct fault *fault);
bool check_blend(uint8_t blend, struct fault *fault);
bool check_paint(void *primitive, const struct checker *checker);

/* check_paint(), and that its bounds are within the limit if it is smooth. */
bool check_shape(void *primitive, const struct checker *checker);

/* Every painted primitive starts as `clear` does. */
static inline const struct wire_paint *wire_paint_of(const void *primitive)
{
	return &((const struct primitive_clear *)primitive)->paint;
}

static inline bool is_smooth(const void *primitive)
{
	return wire_paint_of(primitive)->style & BLITD_STYLE_SMOOTH;
}

static inline struct paint paint_of(const void *primitive, const struct runner *runner)
{
	const struct wire_paint *paint = wire_paint_of(primitive);
	return (struct paint){
		.color = paint->style & BLITD_STYLE_INDEX ? paint->color : color_premultiply(paint->color),
		.blend = paint->blend,
		.style = paint->style,
		.cap = paint->cap,
		.join = paint->join,
		.gradient = runner->gradient,
	};
}

/* The pixels whose centres lie in a rectangle of coordinates. */
static inline struct rect covered(int64_t x, int64_t y, int64_t width, int64_t height)
{
	return (struct rect){coord_to_pixel(x), coord_to_pixel(y), coord_to_pixel(x + width),
		coord_to_pixel(y + height)};
}

/* Pays for `pixels`, and reports `area`, which is not empty, as damaged. */
static inline void account(struct runner *runner, struct rect area, int64_t pixels)
{
	runner->budget -= pixels;
	if (runner->damage)
		rect_log_add(runner->damage, rect_move(area, runner->canvas->dx, runner->canvas->dy));
}

/* For a shape that is traced as an outline, whose edges take time whether or not they show. */
static inline void account_traced(struct runner *runner, struct rect bounds, struct rect drawn)
{
	runner->budget -= MIN((int64_t)rect_width(bounds) + rect_height(bounds), BLITD_MAX_SMOOTH);
	if (!rect_empty(drawn))
		account(runner, drawn, rect_area(drawn));
}

static inline struct canvas canvas_within(const struct runner *runner, const struct rect *area)
{
	struct canvas canvas = *runner->canvas;
	canvas.clip = *area;
	return canvas;
}
