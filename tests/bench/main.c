/*
 * Races blitd against its peers. Times drift from run to run, so the contenders take turns within
 * one process and only their ratios mean anything. An argument picks workloads by part of their
 * name.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/bench.h"
#include "pixel/simd.h"

#define ROUNDS 7

struct lane {
	const struct contender *contender;
	struct image screen;
	void *state;
	double microseconds[ROUNDS];
};

static double microseconds_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(struct lane *lane)
{
	qsort(lane->microseconds, ROUNDS, sizeof(double), compare_times);
	return lane->microseconds[ROUNDS / 2];
}

static bool same_picture(const struct image *a, const struct image *b)
{
	const uint32_t *first = (const uint32_t *)a->data, *second = (const uint32_t *)b->data;
	for (size_t i = 0; i < image_size(a) / 4; i++)
		if ((first[i] ^ second[i]) & 0xffffff)
			return false;
	return true;
}

static void time_lanes(struct lane *lanes, size_t count, int runs)
{
	for (int round = 0; round < ROUNDS; round++) {
		for (struct lane *lane = lanes; lane < lanes + count; lane++) {
			/* The others have pushed its memory out of the caches. */
			lane->contender->run(lane->state);
			double start = microseconds_now();
			for (int i = 0; i < runs; i++)
				lane->contender->run(lane->state);
			lane->microseconds[round] = (microseconds_now() - start) / runs;
		}
	}
}

/* Returns whether the pictures agree. */
static bool race(const struct workload *workload)
{
	struct lane lanes[LENGTH(workload->contenders)];
	size_t count = 0;
	for (; count < LENGTH(lanes) && workload->contenders[count]; count++) {
		struct lane *lane = &lanes[count];
		lane->contender = workload->contenders[count];
		lane->screen = image_allocate(SCREEN_WIDTH, SCREEN_HEIGHT, FORMAT(XRGB8888));
		lane->state = &lane->screen;
		if (lane->contender->create)
			lane->state = lane->contender->create(workload->parameters, &lane->screen);
	}
	time_lanes(lanes, count, workload->runs);

	bool agree = true;
	printf("%-28s", workload->name);
	for (size_t i = 0; i < count; i++) {
		printf("  %s %.0f µs", lanes[i].contender->name, median(&lanes[i]));
		if (i > 0)
			printf(" (%.2f×)", median(&lanes[i]) / median(&lanes[0]));
		agree &= same_picture(&lanes[0].screen, &lanes[i].screen);
	}
	puts(agree ? "" : "  THE PICTURES DIFFER");

	for (size_t i = 0; i < count; i++) {
		if (lanes[i].contender->destroy)
			lanes[i].contender->destroy(lanes[i].state);
		free(lanes[i].screen.data);
	}
	return agree;
}

int main(int argc, char **argv)
{
	simd_select("auto");
	printf("%d×%d XRGB8888, %s, medians of %d; above 1× blitd is the faster\n", SCREEN_WIDTH,
		SCREEN_HEIGHT, simd_selected(), ROUNDS);
	const struct workload *tables[] = {pixel_workloads, scene_workloads};
	bool agree = true;
	for (size_t i = 0; i < LENGTH(tables); i++)
		for (const struct workload *workload = tables[i]; workload->name; workload++)
			if (argc < 2 || strstr(workload->name, argv[1]))
				agree &= race(workload);
	return agree ? 0 : 1;
}
