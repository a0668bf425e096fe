/*
 * Where a picture lies on a panel. There are three kinds of coordinates: the picture's own, which
 * are logical; upright ones, which are the panel's pixels as the viewer sees them; and the panel's,
 * which are those of its buffers. The picture is scaled into a frame, and then all is rotated.
 */
#pragma once

#include "protocol/messages.h"
#include "util/rect.h"

/* All zeros shows the picture pixel for pixel. */
struct mapping_config {
	int32_t width, height; /* the logical size; 0 for that of the upright panel */
	enum blitd_scaler scaler;
	int quarters; /* clockwise, from 0 to 3 */
	int32_t margin[4]; /* left, top, right and bottom, upright; at least a pixel is spared */
};

struct mapping {
	int32_t width, height; /* logical */
	int32_t panel_width, panel_height;
	struct rect frame; /* upright; never empty */
	int quarters;
	bool doubled; /* by Scale2x, before it is stretched to the frame */
};

struct mapping mapping_make(
	const struct mapping_config *config, int32_t panel_width, int32_t panel_height);

/* The pixels of the frame that show a part of the picture: upright, and at least one. */
struct rect mapping_scale(const struct mapping *mapping, struct rect logical);

/* From upright coordinates to the panel's, and back. */
struct rect mapping_rotate(const struct mapping *mapping, struct rect upright);
struct rect mapping_unturn(const struct mapping *mapping, struct rect panel);

/*
 * Maps a pixel of the panel to the one of the picture that it shows. Outside the frame it gives
 * the nearest, and returns false.
 */
bool mapping_locate(const struct mapping *mapping, int32_t *x, int32_t *y);

/* Which of `count` pixels lies under the middle of pixel `index`, when they cover `length`. */
static inline int32_t mapping_sample(int32_t index, int32_t count, int32_t length)
{
	return (int32_t)((2 * (int64_t)index + 1) * count / (2 * (int64_t)length));
}
