/* When a display is dark: by request, for being idle, or because another program has it. */
#include "daemon/display/displays.h"
#include "daemon/output/backend/backlight.h"
#include "util/log.h"

static int64_t idle_time(const struct display *display)
{
	return display->settings.values[BLITD_PROPERTY_IDLE].time;
}

static bool is_powered(const struct display *display)
{
	return display->settings.values[BLITD_PROPERTY_POWER].word[0];
}

void display_follow_power(struct display *display)
{
	if (!display->output)
		return;
	bool off = display->dozing || !is_powered(display);
	bool darken = off && !display->taken;
	if (darken && !display->darkened && display->scanout->impl->power_off)
		display->scanout->impl->power_off(display->scanout);
	display->darkened = darken;
	if (output_paused(display->output) != (off || display->taken))
		output_set_paused(display->output, off || display->taken);
}

bool display_check_backlight(const struct display *display, struct fault *fault)
{
	int32_t level = display->settings.draft[BLITD_PROPERTY_BACKLIGHT].word[0];
	struct backlight backlight;
	if (level == SETTINGS_UNSET || level == display->backlight)
		return true;
	if (!backlight_init(&backlight, display->displays->backlight_device, fault))
		return false;
	backlight_finish(&backlight);
	return true;
}

void display_follow_backlight(struct display *display)
{
	int32_t level = display->settings.values[BLITD_PROPERTY_BACKLIGHT].word[0];
	bool changed = level != display->backlight;
	display->backlight = level;
	if (!changed || level == SETTINGS_UNSET)
		return;
	struct backlight backlight;
	struct fault fault;
	if (!backlight_init(&backlight, display->displays->backlight_device, &fault)) {
		log_warning("%s", fault.message);
		return;
	}
	backlight_set(&backlight, level);
	backlight_finish(&backlight);
}

static void idle_expired(struct loop_timer *timer)
{
	struct display *display = CONTAINER_OF(timer, struct display, idle_timer);
	display->dozing = true;
	display_follow_power(display);
	display->displays->changed(display->user);
}

bool display_wake(struct display *display)
{
	bool dozed = display->dozing;
	display->dozing = false;
	display->idle_timer.expired = idle_expired;
	if (idle_time(display) && !display->taken) {
		int64_t now = loop_now(display->loop);
		loop_timer_start(
			display->loop, &display->idle_timer, now + MIN(idle_time(display), INT64_MAX - now));
	} else {
		loop_timer_stop(&display->idle_timer);
	}
	display_follow_power(display);
	return dozed;
}

bool displays_wake(struct displays *displays)
{
	bool woken = false, lost_one_woken = false, any_active = false;
	displays_for_each (display, displays) {
		bool wakes = display_wake(display) && is_powered(display);
		any_active |= display_state(display) == BLITD_OUTPUT_STATE_ACTIVE;
		if (wakes && display->output) {
			woken = true;
			displays->changed(display->user);
		} else if (wakes) {
			lost_one_woken = true;
		}
	}
	return woken || (lost_one_woken && !any_active);
}
