#pragma once

/* The KEY=VALUE words of a primitive. Those that are also properties are spelled the same. */

#include "tools/ctl/parse/args.h"
#include "tools/ctl/session/session.h"

/* The groups of keys that a primitive may take. */
enum style_keys {
	STYLE_COLOR = 1 << 0, /* color, index, gradient, radial and stops */
	STYLE_BLEND = 1 << 1,
	STYLE_SMOOTH = 1 << 2,
	STYLE_STROKE = 1 << 3,
	STYLE_CAP = 1 << 4,
	STYLE_JOIN = 1 << 5,
	STYLE_RULE = 1 << 6,
	STYLE_RADIUS = 1 << 7,
	STYLE_BLIT = 1 << 8,
	STYLE_FONT = 1 << 9, /* font, size and width */
	STYLE_ALIGN = 1 << 10,
	STYLE_MEASURE = 1 << 11, /* what only a text object has */
};

/* It points into itself, so it cannot be copied. */
struct style {
	struct blitd_paint paint;
	struct blitd_gradient gradient;
	double radius;
	struct blitd_blit blit;
	struct blitd_rect crop;
	struct blitd_text text;
	double anchor_x, anchor_y; /* Fractions of the crop, still to be added to the pivot. */
};

void style_init(struct style *style, uint32_t color, enum blitd_blend blend);

/*
 * Reads the rest of the words, and fails on one neither claimed nor in the `keys` of `primitive`.
 */
bool style_read(
	struct style *style, unsigned keys, const char *primitive, struct args *args, GError **error);

/* Whether `word` has one of `keys`. */
bool style_takes(unsigned keys, const char *word);

/* Appends the names of the keys, with a space before each. */
void style_print_keys(GString *out, unsigned keys);
