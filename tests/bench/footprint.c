/* What the daemon takes in memory, and in processor time to start. */
#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/subject.h"

#define SPRITES_IN_A_COMMIT 1000

/* All that is resident and in no file: heap, stacks, pixels, and libraries' relocated data. */
static double anonymous_bytes(const struct subject *subject)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/smaps_rollup", subject->pid);
	return read_figure(path, "Anonymous:") * 1024;
}

static void measure_memory(const char *base_name, const char *sprite_name)
{
	struct subject subject;
	subject_start(&subject, NULL, NULL);
	/* Two frames, so that both buffers are resident. */
	for (int i = 0; i < 2; i++)
		subject_add_crowd(&subject, 1, NULL);
	double base = anonymous_bytes(&subject);
	report_figure(base_name, (base - 2.0 * SCREEN_BYTES) / (1 << 20), "MiB", 2);

	int count = bench_quick ? 2 * SPRITES_IN_A_COMMIT : 100000;
	for (int added = 0; added < count; added += SPRITES_IN_A_COMMIT) {
		/* Off screen, since the manual clock would paint them all again for each commit. */
		for (int i = 0; i < SPRITES_IN_A_COMMIT; i++)
			subject_add_sprite(&subject, 10 * i, SCREEN_HEIGHT + added / 100);
		subject_show(&subject);
	}
	report_figure(sprite_name, (anonymous_bytes(&subject) - base) / count, "bytes", 512);
	subject_stop(&subject);
}

static double start_daemon(void)
{
	struct subject subject;
	subject_start(&subject, NULL, NULL);
	const struct blitd_status *status;
	do
		subject_require(&subject, blitd_status(subject.blitd, &status));
	while (!status->frames);
	double time = process_microseconds(subject.pid);
	subject_stop(&subject);
	return time;
}

static double start_clearer(void)
{
	pid_t pid;
	errno = posix_spawn(&pid, CLEARER, NULL, NULL, (char *[]){CLEARER, NULL}, environ);
	if (errno)
		err(1, CLEARER);
	waitpid(pid, NULL, WUNTRACED);
	double time = process_microseconds(pid);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	return time;
}

static void measure_start(const char *name)
{
	double ratios[ROUNDS], times[ROUNDS];
	for (size_t i = 0; i < rounds(); i++) {
		times[i] = start_clearer();
		ratios[i] = start_daemon() / times[i];
	}
	char unit[64];
	snprintf(unit, sizeof(unit), "× mapping and clearing (%.0f µs)", median(times, rounds()));
	report_figure(name, median(ratios, rounds()), unit, 3);
}

void measure_footprint(void)
{
	const char *base = "daemon: memory beyond pixels", *sprite = "daemon: memory for a sprite";
	const char *start = "daemon: start to first frame";
	if (bench_wants(base) || bench_wants(sprite))
		measure_memory(base, sprite);
	if (bench_wants(start))
		measure_start(start);
}
