/* An output on a fake scanout and the manual clock, showing a picture that a test can change. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "daemon/output/output.h"
#include "util/fixed.h"

#define RIG_WIDTH 601
#define RIG_HEIGHT 101
#define RIG_PITCH (RIG_WIDTH + 7) /* in pixels */
#define RIG_PERIOD (20 * MILLISECOND)

struct rig {
	struct loop *loop;
	struct scanout scanout;
	struct output *output;
	int32_t x, y; /* where the picture lies */
	uint32_t picture[RIG_HEIGHT][RIG_WIDTH];
	uint32_t buffers[2][RIG_HEIGHT][RIG_PITCH];
	/* Like a panel with memory of its own, it takes only what the clips name. */
	uint32_t panel[RIG_HEIGHT][RIG_WIDTH];

	enum scanout_result answer;
	int attempts, flips, front;
	bool flipping;
	int64_t flip_time; /* that each takes */
	struct rect first_clip;
	size_t clip_count;

	int refreshes;
	uint64_t sequence;
	int64_t refresh_time;
};

/* Its first frame is already shown, at time 0. */
struct rig *rig_create(int buffer_count, enum blitd_redraw redraw);
void rig_destroy(struct rig *rig);

/* Changes every pixel of `area`, measured from the output's top left, and reports the damage. */
void rig_change(struct rig *rig, struct rect area);

/* Completes the flip in flight, now. */
void rig_complete(struct rig *rig, bool vblank);

/* Makes a frame and completes it. Returns how many pixels it composed. */
uint64_t rig_frame(struct rig *rig);
