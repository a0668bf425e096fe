/*
 * Changing a display's mode, which its back end does by removing the scanout and adding it again.
 */
#include <stdio.h>

#include "daemon/display/displays.h"
#include "daemon/output/backend/mode_choice.h"
#include "util/log.h"

/* How long commits wait for a new mode before the display counts as it is. */
#define MODE_PATIENCE (3 * SECOND)

static bool is_unset(const union value *wish)
{
	return !wish->word[0] && !wish->word[1] && !wish->word[2];
}

static const struct scanout_mode *find_mode(const struct scanout *scanout, const union value *wish)
{
	struct scanout_mode request = {wish->word[0], wish->word[1], (uint32_t)wish->word[2]};
	return is_unset(wish) ? NULL : mode_choose(scanout->modes, scanout->mode_count, request);
}

bool display_check_mode(const struct display *display, const union value *wish, struct fault *fault)
{
	const struct scanout *scanout = display->scanout;
	if (is_unset(wish) || find_mode(scanout, wish))
		return true;
	char offer[160] = "";
	for (size_t i = 0, length = 0; i < scanout->mode_count && length < sizeof(offer) - 32; i++) {
		const struct scanout_mode *mode = &scanout->modes[i];
		length += (size_t)snprintf(offer + length, sizeof(offer) - length, "%s%dx%d@%.5g",
			i ? ", " : "", mode->width, mode->height, mode->refresh / 1000.0);
	}
	return FAIL(fault, BLITD_ERROR_INVALID, "mode",
		"%s has no such mode; use one that `blitctl modes` lists, such as %s", scanout->name,
		offer);
}

static void patience_expired(struct loop_timer *timer)
{
	struct display *display = CONTAINER_OF(timer, struct display, mode_timer);
	display->displays->changed(display->user);
}

void display_follow_mode(struct display *display)
{
	const union value *wish = &display->settings.values[BLITD_PROPERTY_MODE];
	struct scanout *scanout = display->scanout;
	struct fault fault;
	if (value_equal(BLITD_PROPERTY_MODE, wish, &display->asked_mode))
		return;
	if (is_unset(&display->asked_mode) && !display_changing_mode(display))
		display->own_mode = scanout_mode(scanout);
	display->asked_mode = *wish;
	if (!display_check_mode(display, wish, &fault)) {
		log_warning("%s", fault.message);
		return;
	}
	if (!scanout->impl->request_mode)
		return;
	const struct scanout_mode *mode = find_mode(scanout, wish);
	scanout->impl->request_mode(scanout, mode);
	display->mode_timer.expired = patience_expired;
	if (scanout_mode_equal(mode ? *mode : display->own_mode, scanout_mode(scanout)))
		loop_timer_stop(&display->mode_timer);
	else
		loop_timer_start(
			display->loop, &display->mode_timer, loop_now(display->loop) + MODE_PATIENCE);
}

bool displays_describe_mode(
	const struct displays *displays, size_t output, size_t index, struct event_mode *event)
{
	const struct scanout *scanout = output < displays->count ? displays->all[output].scanout : NULL;
	if (!scanout || index >= scanout->mode_count)
		return false;
	struct scanout_mode mode = scanout->modes[index];
	*event = (struct event_mode){mode.width, mode.height, mode.refresh,
		scanout_mode_equal(mode, scanout_mode(scanout)), mode.preferred};
	return true;
}
