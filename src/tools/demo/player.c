/* Runs a scene, with one commit for each refresh of the display if it animates itself. */
#include <stdlib.h>

#include "demo.h"

enum {
	PATIENCE_MS = 250,
	STAND_IN_MS = 16,
	REPORT_SECONDS = 5,
};

/*
 * The scene's time. It follows frame events; but with no display or a manual clock none come, and
 * then it ticks by itself until they do.
 */
struct pace {
	double seconds;
	int64_t last_frame; /* when `following` */
	bool following, alone;
};

static void pass_on(const struct demo_scene *scene, void *state, const struct stage *stage,
	const struct blitd_event *event)
{
	if (event->type == BLITD_EVENT_FINISHED && scene->finished) {
		scene->finished(state, event);
		blitd_commit(stage->blitd, 0);
	}
}

/* Returns only with what went wrong. */
static const char *leave_to_daemon(
	const struct demo_scene *scene, void *state, const struct stage *stage)
{
	for (;;) {
		const struct blitd_event *event = blitd_next_event(stage->blitd, -1);
		if (event && event->failure)
			return event->failure->message;
		if (event)
			pass_on(scene, state, stage, event);
	}
}

/* Returns NULL when it is time for the next frame, or else what went wrong. */
static const char *await_frame(
	const struct demo_scene *scene, void *state, const struct stage *stage, struct pace *pace)
{
	struct blitd *blitd = stage->blitd;
	const struct blitd_event *event;
	while ((event = blitd_next_event(blitd, pace->alone ? STAND_IN_MS : PATIENCE_MS))) {
		if (event->failure)
			return event->failure->message;
		if (event->type == BLITD_EVENT_FRAME)
			break;
		pass_on(scene, state, stage, event);
	}
	bool measured = event && pace->following;
	pace->seconds += measured ? (double)(event->time - pace->last_frame) / 1e9 : STAND_IN_MS / 1e3;
	pace->last_frame = event ? event->time : 0;
	pace->following = event != NULL;
	pace->alone = event == NULL;
	return NULL;
}

static const char *show(struct blitd *blitd)
{
	return blitd_show(blitd) == BLITD_OK ? NULL : blitd_last_failure(blitd)->message;
}

static const char *run(
	const struct demo_scene *scene, void *state, const struct stage *stage, long frames)
{
	struct pace pace = {0};
	double next_report = REPORT_SECONDS;
	if (scene->build)
		scene->build(state, stage);
	if (scene->animate)
		scene->animate(state, stage, 0);
	const char *error = show(stage->blitd);
	if (!error && !scene->animate && frames < 0)
		return leave_to_daemon(scene, state, stage);

	blitd_frames(stage->blitd, 1, NULL);
	for (long shown = 1; !error && shown != frames; shown += frames > 0) {
		error = await_frame(scene, state, stage, &pace);
		if (error)
			break;
		if (scene->animate)
			scene->animate(state, stage, pace.seconds);
		if (scene->report && frames < 0 && pace.seconds >= next_report) {
			scene->report(state, stage);
			next_report = pace.seconds + REPORT_SECONDS;
		}
		if (shown + 1 == frames)
			error = show(stage->blitd);
		else
			blitd_commit(stage->blitd, 0);
	}
	blitd_frames(stage->blitd, 0, NULL);
	if (scene->report && !error)
		scene->report(state, stage);
	return error;
}

const char *play(struct blitd *blitd, const struct demo_scene *scene, long frames)
{
	/* A screen surface has a size even when there is no output to ask. */
	struct blitd_surface *screen = blitd_screen(blitd, NULL, NULL, NULL);
	struct blitd_pixels pixels;
	if (blitd_lock(screen, &pixels) != BLITD_OK)
		return blitd_last_failure(blitd)->message;
	blitd_unlock(screen, NULL, 0, BLITD_UNLOCK_LAST);
	struct stage stage = {
		blitd, screen, blitd_surface_canvas(screen), pixels.width, pixels.height, frames < 0};

	void *state = calloc(1, scene->state_size);
	const char *error =
		state || !scene->state_size ? run(scene, state, &stage, frames) : "out of memory";
	free(state);
	return error;
}
