#include "output/pacer.h"

void pacer_init(struct pacer *pacer, uint32_t millihertz, int64_t now)
{
	*pacer = (struct pacer){
		.period = refresh_period(millihertz),
		.refresh_time = now,
		.flip_due = now,
	};
}

static int64_t periods_until(const struct pacer *pacer, int64_t time)
{
	return time > pacer->refresh_time ? (time - pacer->refresh_time) / pacer->period : 0;
}

bool pacer_catch_up(struct pacer *pacer, int64_t now)
{
	int64_t periods = periods_until(pacer, now);
	pacer->sequence += (uint64_t)periods;
	pacer->refresh_time += periods * pacer->period;
	return periods > 0;
}

bool pacer_vblank(struct pacer *pacer, int64_t time)
{
	/* To the nearest: the display's clock is not ours, and a timer may have counted this one. */
	bool counted = pacer_catch_up(pacer, time + pacer->period / 2);
	pacer->refresh_time = time;
	if (time > pacer->aim)
		pacer->missed += (uint64_t)((time - pacer->aim + pacer->period / 2) / pacer->period);
	pacer->just_flipped = true;
	return counted;
}

int64_t pacer_next_refresh(const struct pacer *pacer, int64_t now)
{
	return pacer->refresh_time + (periods_until(pacer, now) + 1) * pacer->period;
}

int64_t pacer_refresh_before(const struct pacer *pacer, int64_t time)
{
	return pacer->refresh_time + periods_until(pacer, time - 1) * pacer->period;
}

void pacer_start_frame(struct pacer *pacer, int64_t now)
{
	pacer->flip_start = now;
	pacer->aim = pacer_next_refresh(pacer, pacer->just_flipped ? pacer->refresh_time : now);
}

void pacer_hold(struct pacer *pacer)
{
	/* Timers ring a little late. Counting from when the flip was due keeps that from adding up. */
	bool on_time = pacer->flip_start - pacer->flip_due < pacer->period / 4;
	pacer->flip_due = (on_time ? pacer->flip_due : pacer->flip_start) + pacer->period;
}
